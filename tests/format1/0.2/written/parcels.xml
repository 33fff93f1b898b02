<?xml version="1.0" encoding="UTF-8"?>
<tables>
  <table format="1" name="band">
    <inputs>
      <input name="weight">number &gt; 0</input>
    </inputs>
    <outputs>
      <output name="band">[light, heavy]</output>
    </outputs>
    <rules>
      <rule when="&lt;= 2" then="band = light"/>
      <rule when="&gt; 2" then="band = heavy"/>
    </rules>
  </table>
  <table format="1" name="parcels">
    <inputs>
      <input name="band">from band</input>
      <input name="weight">number &gt; 0</input>
      <input name="member">boolean</input>
    </inputs>
    <outputs>
      <output name="price">number</output>
    </outputs>
    <conditions>
      <condition>band</condition>
      <condition>member</condition>
    </conditions>
    <rules>
      <rule when="light | -" then="price = 4" note="a flat rate"/>
      <rule when="heavy | 1" then="price = 2 + weight"/>
      <rule when="heavy | 0" then="price = 3 + weight * 1.5"/>
    </rules>
  </table>
</tables>
