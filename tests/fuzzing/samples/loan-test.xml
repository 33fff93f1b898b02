<testCases xmlns="http://www.omg.org/spec/DMN/20160719/testcase" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xmlns:xsd="http://www.w3.org/2001/XMLSchema">
  <modelName>loan.dmn</modelName>
  <testCase id="1">
    <inputNode name="Person">
      <component name="age"><value xsi:type="xsd:decimal">30</value></component>
      <component name="debts"><list><item><value xsi:type="xsd:decimal">5</value></item></list></component>
    </inputNode>
    <resultNode name="Offer" errorResult="false"><expected><value xsi:type="xsd:decimal">6</value></expected></resultNode>
    <resultNode name="Risk"><expected><value xsi:type="xsd:string" xsi:nil="false">low</value></expected></resultNode>
  </testCase>
</testCases>
