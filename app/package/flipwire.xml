<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-flipwire">
    <comment>Flipwire project</comment>
    <sub-class-of type="application/json"/>
    <icon name="flipwire"/>
    <glob pattern="*.flipwire"/>
  </mime-type>
</mime-info>
