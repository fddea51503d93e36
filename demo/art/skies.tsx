<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="skies" tilewidth="8" tileheight="256" spacing="2" margin="1" tilecount="11" columns="11">
 <image source="skies.png" width="110" height="258"/>
 <tile id="0"><properties><property name="picture" value="dusk"/></properties></tile>
 <tile id="1"><properties><property name="picture" value="night"/></properties></tile>
 <tile id="2"><properties><property name="picture" value="moonlit"/></properties></tile>
 <tile id="3"><properties><property name="picture" value="violet"/></properties></tile>
 <tile id="4"><properties><property name="picture" value="dream"/></properties></tile>
 <tile id="5"><properties><property name="picture" value="blood"/></properties></tile>
 <tile id="6"><properties><property name="picture" value="dawn"/></properties></tile>
 <tile id="7"><properties><property name="picture" value="twilight"/></properties></tile>
 <tile id="8"><properties><property name="picture" value="cave"/></properties></tile>
 <tile id="9"><properties><property name="picture" value="grotto"/></properties></tile>
 <tile id="10"><properties><property name="picture" value="cistern"/></properties></tile>
</tileset>
