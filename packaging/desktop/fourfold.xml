<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-fourfold">
    <comment>fourfold review</comment>
    <icon name="fourfold"/>
    <glob pattern="*.fourfold"/>
  </mime-type>
</mime-info>
