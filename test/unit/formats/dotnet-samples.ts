// Made by hand, after the writers' source and their public output: none of these tools can be had without NuGet.

export const nunitReport = `<?xml version="1.0" encoding="utf-8" standalone="no"?>
<test-run id="0" testcasecount="5" result="Passed" total="5" passed="2" failed="0" inconclusive="1" skipped="2">
  <test-suite type="Assembly" name="Shop.Tests.dll" fullname="/ci/Shop.Tests.dll" result="Passed" total="5">
    <test-suite type="TestFixture" name="TillTests" fullname="Shop.TillTests" classname="Shop.TillTests" result="Skipped" label="Ignored" site="Child">
      <reason><message><![CDATA[One or more child tests were ignored]]></message></reason>
      <test-case name="Opens" fullname="Shop.TillTests.Opens" methodname="Opens" classname="Shop.Contract" result="Passed" />
      <test-case name="Closes" fullname="Shop.TillTests.Closes" methodname="Closes" classname="Shop.TillTests" result="Skipped" label="Ignored">
        <properties><property name="_SKIPREASON" value="no drawer" /></properties>
        <reason><message><![CDATA[no drawer]]></message></reason>
      </test-case>
      <test-case name="Prints" fullname="Shop.TillTests.Prints" methodname="Prints" classname="Shop.TillTests" result="Inconclusive" />
      <test-suite type="ParameterizedMethod" name="Adds" fullname="Shop.TillTests.Adds" result="Passed">
        <test-case name="Adds(1.5)" fullname="Shop.TillTests.Adds(1.5)" methodname="Adds" classname="Shop.TillTests" result="Passed" />
        <test-case name="Adds(2)" fullname="Shop.TillTests.Adds(2)" methodname="Adds" classname="Shop.TillTests" result="Skipped" label="Explicit" />
      </test-suite>
    </test-suite>
  </test-suite>
</test-run>
`;

export const xunitReport = `<?xml version="1.0" encoding="utf-8"?>
<assemblies timestamp="01/26/2026 13:49:51">
  <assembly name="C:\\ci\\Shop.Tests.dll" run-date="2026-01-26" total="4" passed="2" failed="0" skipped="2" errors="0">
    <errors />
    <collection total="4" name="Test collection for Shop.TillTests">
      <test name="Shop.TillTests.Opens" type="Shop.TillTests" method="Opens" result="Pass"><traits /></test>
      <test name="Shop.TillTests.Adds(n: 1.5)" type="Shop.TillTests" method="Adds" result="Pass" />
      <test name="Shuts for the night" type="Shop.TillTests" method="Closes" result="Skip"><reason><![CDATA[no drawer]]></reason></test>
      <test name="Shop.TillTests.Prints" type="Shop.TillTests" method="Prints" result="NotRun" />
    </collection>
  </assembly>
</assemblies>
`;

export const opencoverReport = `<?xml version="1.0" encoding="utf-8"?>
<CoverageSession>
  <Summary numSequencePoints="4" visitedSequencePoints="2" numBranchPoints="2" visitedBranchPoints="1" />
  <Modules>
    <Module skippedDueTo="Filter"><ModuleName>mscorlib</ModuleName><Classes /></Module>
    <Module hash="05">
      <Summary numSequencePoints="4" visitedSequencePoints="2" />
      <Files><File uid="1" fullPath="C:\\ci\\src\\Till.cs" /><File uid="2" fullPath="C:\\ci\\src\\Drawer.cs" /></Files>
      <Classes><Class><FullName>Shop.Till</FullName><Methods>
        <Method><Name>System.Int32 Shop.Till::Change(System.Int32)</Name><FileRef uid="1" />
          <SequencePoints>
            <SequencePoint vc="3" sl="4" sc="5" el="4" ec="16" />
            <SequencePoint vc="0" sl="4" sc="17" el="4" ec="26" fileid="1" />
            <SequencePoint vc="0" sl="16707566" sc="0" el="16707566" ec="0" fileid="1" />
            <SequencePoint vc="3" sl="5" sc="5" el="7" ec="9" fileid="1" />
            <SequencePoint vc="0" sl="2" sc="5" el="2" ec="9" fileid="2" />
          </SequencePoints>
          <BranchPoints>
            <BranchPoint vc="0" sl="4" offset="7" path="0" fileid="1" /><BranchPoint vc="3" sl="4" offset="7" path="1" fileid="1" />
          </BranchPoints>
          <MethodPoint vc="3" sl="4" sc="5" el="4" ec="16" fileid="1" />
        </Method>
      </Methods></Class></Classes>
    </Module>
  </Modules>
</CoverageSession>
`;
