//! `vivarium completions` and `vivarium manual`: the command line, described for a shell and for `man`.

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use super::{Arguments, CommandResult, print};

pub(super) fn completions(shell: Shell) -> CommandResult {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "vivarium", &mut script);
    print(String::from_utf8(script)?.trim_end())
}

/// One page, with a section for each command.
pub(super) fn manual() -> CommandResult {
    let mut command = Arguments::command().disable_help_subcommand(true);
    let mut page = Vec::new();
    command.build();
    let main_page = Man::new(command.clone());
    for part in [
        Man::render_title,
        Man::render_name_section,
        Man::render_synopsis_section,
        Man::render_options_section,
    ] {
        part(&main_page, &mut page)?;
    }
    let mut page = String::from_utf8(page)?;
    for subcommand in command.get_subcommands() {
        // The options of a SOURCE stand above, under their own headings.
        let own = subcommand.clone().mut_args(|argument| {
            let is_shared = command.get_arguments().any(|known| known.get_id() == argument.get_id());
            let hide = is_shared && argument.get_help_heading().is_some();
            if hide { argument.help_heading(None).hide(true) } else { argument }
        });
        let man = Man::new(own);
        let mut text = Vec::new();
        for part in
            [Man::render_description_section, Man::render_synopsis_section, Man::render_options_section]
        {
            part(&man, &mut text)?;
        }
        page += &format!(
            ".SH \"VIVARIUM {}\"\n{}",
            subcommand.get_name().to_uppercase(),
            String::from_utf8(text)?.replace(".SH", ".SS")
        );
    }
    print(page.trim_end())
}
