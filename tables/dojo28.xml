<?xml version="1.0" encoding="UTF-8"?>
<!--
  As três tabelas do Dojo Rio #28, de 12 de agosto de 2009, para o kata Jogo da Vida.
  The three tables of Dojo Rio #28, 12 August 2009, for the Game of Life kata.
  This is our transcription: the dojo's own XML file could not be found.
-->
<tables>
  <table format="1" name="primeira" language="pt">
    <states>
      <state name="dead" symbol="."/>
      <state name="alive" symbol="*"/>
    </states>
    <conditions>
      <condition question="Está vivo?">cell = alive</condition>
      <condition question="Tem menos de 2 vizinhos?">neighbours &lt; 2</condition>
      <condition question="Tem mais de 3 vizinhos?">neighbours &gt; 3</condition>
      <condition question="Tem 2 vizinhos?">neighbours = 2</condition>
      <condition question="Tem 3 vizinhos?">neighbours = 3</condition>
    </conditions>
    <rules>
      <rule when="1 1 - - -" then="célula = 0" note="morre"/>
      <rule when="1 - 1 - -" then="célula = 0" note="morre"/>
      <rule when="1 - - 1 -" then="célula = 1" note="fica vivo"/>
      <rule when="1 - - - 1" then="célula = 1" note="fica vivo"/>
      <rule when="0 - - - 1" then="célula = 1" note="fica vivo"/>
    </rules>
  </table>
  <table format="1" name="simplificada" language="pt">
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
    </rules>
  </table>
  <table format="1" name="completa" language="pt">
    <states>
      <state name="dead" symbol="."/>
      <state name="alive" symbol="*"/>
    </states>
    <conditions>
      <condition question="Está vivo?">cell = alive</condition>
      <condition question="Tem menos de 2 vizinhos?">neighbours &lt; 2</condition>
      <condition question="Tem mais de 3 vizinhos?">neighbours &gt; 3</condition>
      <condition question="Tem 2 vizinhos?">neighbours = 2</condition>
      <condition question="Tem 3 vizinhos?">neighbours = 3</condition>
    </conditions>
    <rules>
      <rule when="1 1 - - -" then="célula = 0" note="morre"/>
      <rule when="1 - 1 - -" then="célula = 0" note="morre"/>
      <rule when="1 - - 1 -" then="célula = 1" note="fica vivo"/>
      <rule when="1 - - - 1" then="célula = 1" note="fica vivo"/>
      <rule when="0 - - - 1" then="célula = 1" note="fica vivo"/>
    </rules>
    <impossible>
      <rule when="- 1 1 - -"/>
      <rule when="- 1 - 1 -"/>
      <rule when="- 1 - - 1"/>
      <rule when="- - 1 1 -"/>
      <rule when="- - 1 - 1"/>
      <rule when="- - - 1 1"/>
      <rule when="- 0 0 0 0"/>
    </impossible>
    <missing>
      <rule when="0 1 0 0 0" then="célula = 0" note="fica igual"/>
      <rule when="0 0 1 0 0" then="célula = 0" note="fica igual"/>
      <rule when="0 0 0 1 0" then="célula = 0" note="fica igual"/>
    </missing>
  </table>
</tables>
