<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="isles" tilewidth="1536" tileheight="576" spacing="2" margin="1" tilecount="1" columns="1">
 <image source="isles.png" width="1538" height="578"/>
 <tile id="0"><properties><property name="picture" value="isles"/></properties></tile>
</tileset>
