<?xml version="1.0" encoding="UTF-8"?>
<tables>
  <table format="1" name="parcels" language="pt" hit="first">
    <inputs>
      <input name="enviado">date, null</input>
      <input name="peso">number &gt; 0</input>
      <input name="zona">[local, exterior]</input>
    </inputs>
    <outputs>
      <output name="preço">number &gt;= 0</output>
      <output name="via">[terra, "via aérea"]</output>
    </outputs>
    <conditions>
      <condition question="Pesado?">peso &gt; 30</condition>
      <condition>zona</condition>
      <condition>enviado</condition>
      <condition question="Frágil?"/>
    </conditions>
    <rules>
      <rule when="N | local    | -             | -" then="preço = 4 + peso * 0.5; via = terra" note="perto"/>
      <rule when="N | exterior | &gt;= 2024-01-01 | S" then="preço = 20; via = &quot;via aérea&quot;"/>
      <rule when="N | exterior | null          | -" then="preço = 20; via = &quot;via aérea&quot;"/>
    </rules>
    <impossible>
      <rule when="S | - | - | S"/>
    </impossible>
    <missing>
      <rule when="S | local | - | N"/>
    </missing>
    <otherwise>preço = 99</otherwise>
  </table>
  <table format="1" name="native-2" language="pt">
    <states>
      <state name="dead" symbol="."/>
      <state name="alive" symbol="*"/>
    </states>
    <conditions>
      <condition question="Está vivo?">cell = alive</condition>
      <condition question="Tem 2 vizinhos?">neighbours = 2</condition>
      <condition question="Tem 3 vizinhos?">neighbours = 3</condition>
    </conditions>
    <rules>
      <rule when="- - 1" then="célula = 1" note="fica vivo"/>
      <rule when="1 1 -" then="célula = 1" note="fica vivo"/>
      <rule when="- 0 0" then="célula = 0"/>
      <rule when="0 - 0" then="unchanged"/>
    </rules>
  </table>
</tables>
