use super::*;
use crate::life::reference::{random_range_rule, random_rule, random_state_rule, seeded_rng};

/// Life, as Golly's help gives it.
const LIFE_AS_MAP: &str =
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

fn canonical(text: &str) -> String {
    text.parse::<RuleSpec>().unwrap_or_else(|error| panic!("{error}")).to_string()
}

#[test]
fn every_spelling_of_life() {
    let spellings = "B3/S23|b3s23|S23/B3|s32b3|23/3|B3_S23|Life|conway| B3 / S23 |B3/S23:|B3-/S23|\
        23/3/2|B3aceijknqry/S2aceikn3|B3/S23:T0,0";
    for text in spellings.split('|').chain([LIFE_AS_MAP, &format!("{LIFE_AS_MAP}==")]) {
        assert_eq!(canonical(text), "B3/S23", "{text}");
    }
}

/// Where Golly reads the spelling on the left, it writes the one on the right.
#[test]
fn other_rules() {
    let rules = [
        ("B2", "B2/S"),
        ("/2", "B2/S"),
        ("S23", "B/S23"),
        ("B/S", "B/S"),
        ("day and night", "B3678/S34678"),
        ("B2/S/3", "/2/3"),
        ("B2/S/C3", "/2/3"),
        ("g3b2s", "/2/3"),
        ("Brian’s Brain", "/2/3"),
        ("star wars", "345/2/4"),
        ("B2/S34/256H", "34/2/256H"),
        ("b2s34h", "B2/S34H"),
        ("B03/S23V", "B03/S23V"),
        ("B2-a/S12/3", "12/2-a/3"),
        ("B2cek3i_S12cei", "B2cek3i/S12cei"),
        ("B2ceikn/S4-w3", "B2-a/S34-w"),
        ("HighLifeHistory:K8*+3,8", "B36/S23History:K8*+1,8"),
        ("b3s23history", "LifeHistory"),
        ("B2/S34HSuper", "B2/S34HSuper"),
        ("LifeInvestigator", "LifeInvestigator"),
        ("jvn29", "JvN29"),
        ("w110", "W110"),
        ("r5,c2,m1,s34..58,b34..45,nm", "R5,C0,M1,S34..58,B34..45,NM"),
        ("5,34,45,34,58", "R5,C0,M1,S34..58,B34..45,NM"),
        ("R2,C2,S4-7,9,B4,11-12,NM", "R2,C0,S4-7,9,B4,11-12"),
        ("R3,C0,S,B4,NB:T2,0", "R3,C0,S,B4,NB:T6,6"),
    ];
    for (text, meant) in rules {
        assert_eq!(canonical(text), meant, "{text}");
    }
}

#[test]
fn any_rule_is_read_as_it_is_written() {
    let rng = &mut seeded_rng(1);
    for family in [random_rule, random_range_rule, random_state_rule].repeat(300) {
        let rule = family(rng);
        assert_eq!(rule.to_string().parse::<RuleSpec>().unwrap().rule, rule, "{rule}");
    }
}

#[test]
fn each_preset_has_a_rule_of_its_own() {
    assert!(presets().len() >= 25);
    for preset in presets() {
        assert_eq!(preset.name.parse::<RuleSpec>().unwrap().rule.preset().unwrap().name, preset.name);
    }
}

#[test]
fn a_toggle_sets_every_shape_of_its_count() {
    let friends = "B2-a/S12".parse::<RuleSpec>().unwrap().rule.base().unwrap();
    assert_eq!([1, 2].map(|count| friends.outcome_for_count(false, count)), [Some(false), None]);
    assert_eq!(friends.with_outcome_for_count(false, 2, true).unwrap().to_string(), "B2/S12");
    assert!(
        "/2/3"
            .parse::<RuleSpec>()
            .unwrap()
            .rule
            .base()
            .unwrap()
            .with_outcome_for_count(false, 0, true)
            .is_err()
    );
}

#[test]
fn a_refused_rule_is_named_with_its_cause() {
    let causes = [
        ("", "not a rule"),
        ("23", "not a rule"),
        ("banana", "not a rule"),
        ("B3/B3", "not a rule"),
        ("Bé/S", "not a rule"),
        ("StarWarsHistory", "not a rule"),
        ("B39/S23", "9 neighbours"),
        ("B27/S34H", "a cell has 6"),
        ("B2/S5V", "a cell has 4"),
        ("B2q/S", "only the letters aceikn"),
        ("B3/S8a", "no letters"),
        ("/2/257", "from 2 to 256"),
        ("/2/1", "from 2 to 256"),
        ("MAPARYX", "86 base-64"),
        ("B0/S/3", "B0"),
        ("R501,C0,S1,B1", "500"),
        ("R1,C0,S9,B3", "8"),
        ("R2,C3,S1,B0", "B0"),
        ("R2,C0,M1,S1..2,B0..3,NM", "B0"),
        ("R2,C0,S1,B3,N@12", "digits"),
        ("W111", "even"),
    ];
    for (text, cause) in causes {
        let message = text.parse::<RuleSpec>().unwrap_err().to_string();
        assert!(message.contains(cause) && message.contains(text), "{text}: {message}");
    }
}
