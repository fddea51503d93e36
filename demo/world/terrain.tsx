<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="terrain" tilewidth="16" tileheight="16" tilecount="5" columns="5">
 <image source="terrain.png" width="80" height="16"/>
 <tile id="0" type="Solid"/>
 <tile id="1" type="OneWay"/>
 <tile id="2" type="Ladder"/>
 <tile id="3" type="Water"/>
 <tile id="4" type="Hazard"/>
</tileset>
