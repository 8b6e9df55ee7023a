<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <!-- The weight puts this before a rare kind of bitmap, which the shared database also knows as *.rle. -->
  <mime-type type="application/x-life-rle">
    <comment>Life pattern (RLE)</comment>
    <sub-class-of type="text/plain"/>
    <icon name="vivarium"/>
    <glob pattern="*.rle" weight="60"/>
    <magic>
      <match type="string" offset="0" value="#CXRLE"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-life-macrocell">
    <comment>Life pattern (macrocell)</comment>
    <sub-class-of type="text/plain"/>
    <icon name="vivarium"/>
    <glob pattern="*.mc"/>
    <magic>
      <match type="string" offset="0" value="[M2]"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-life-plaintext">
    <comment>Life pattern (plaintext)</comment>
    <sub-class-of type="text/plain"/>
    <icon name="vivarium"/>
    <glob pattern="*.cells"/>
    <magic>
      <match type="string" offset="0" value="!Name:"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-life-lif">
    <comment>Life pattern (Life 1.05 or 1.06)</comment>
    <sub-class-of type="text/plain"/>
    <icon name="vivarium"/>
    <glob pattern="*.lif"/>
    <glob pattern="*.life"/>
    <magic>
      <match type="string" offset="0" value="#Life 1.0"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-life-mcell">
    <comment>Life pattern (MCell)</comment>
    <sub-class-of type="text/plain"/>
    <icon name="vivarium"/>
    <glob pattern="*.mcl"/>
    <magic>
      <match type="string" offset="0" value="#MCell"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-life-compressed">
    <comment>Life pattern (gzipped)</comment>
    <sub-class-of type="application/gzip"/>
    <icon name="vivarium"/>
    <glob pattern="*.rle.gz" weight="60"/>
    <glob pattern="*.mc.gz" weight="60"/>
  </mime-type>
</mime-info>
