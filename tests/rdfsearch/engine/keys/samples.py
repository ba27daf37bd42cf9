"""Small keys in each format."""

# ruff: noqa: E501

CHARS = """*SHOW Character list.

*CHARACTER LIST
#1. <mature> stems <height: data unreliable>/
       cm high/
#2. wings <presence>/
       1. present/
       2. absent <even as stubs> <<implicit>>/
#3. wings <colour>/
       1. white/
       2. grey/
       3. black/
#4. spots <whether 1/2 or more>/
       1. none/
       2. few/
       3. many/
#5. <etymology>/
"""
SPECS = """*NUMBER OF CHARACTERS 5
*CHA TYP 1,RN 4,OM 5,TE
*IMPLICIT VALUES 2,2 3,1
*DEPENDENT CHARACTERS 2,2:3
*CHARACTER RELIABILITIES 1,9 4,2
*CHARACTER NOTES
#3-4. Look at the \\b{}upper\\b0{} side.
*ITEM SUBHEADINGS
#2. Wings.
*TAXON IMAGES
# \\i{}Alpha\\i0{} <L.>/
     alpha one.png
          <@subject Habit>
*KEY STATES 1,~5/5~
"""
ITEMS = """*ITEM DESCRIPTIONS
# \\i{}Alpha\\i0{} <L.>/
1,(2-)5-10(-12.5) 2,1 3,1-3 4,1-3 5<from the Greek, «first»>
#+ \\i{}Alpha\\i0{} dark form/
3,3
# Béta/
1,-4--2 2<in summer>,1 3,2<usually>/3<rarely> 4,U 9,1
# Gamma/
1,40 3,- 4,2<tiny <check>>/7
"""
DELTA = {"chars": CHARS.encode("cp1252"), "items": ITEMS.encode("cp1252"), "specs": SPECS.encode("cp1252")}

SDD = """<?xml version="1.0" encoding="UTF-8"?>
<Datasets xmlns="http://rs.tdwg.org/UBIF/2006/"><Dataset xml:lang="en">
<Representation><Label>Pond life</Label><Detail>&lt;p&gt;Three &lt;i&gt;small&lt;/i&gt; animals&lt;/p&gt;</Detail></Representation>
<RevisionData><Creators><Agent ref="a1" role="aut"/></Creators></RevisionData>
<IPRStatements><IPRStatement role="License"><Label>CC BY 4.0</Label></IPRStatement></IPRStatements>
<DescriptiveConcepts><DescriptiveConcept id="body"><Representation><Label>Body</Label></Representation>
 <Modifiers>
  <Modifier id="rare"><Representation><Label>rare</Label></Representation><ModifierClass>Frequency</ModifierClass></Modifier>
  <Modifier id="young"><Representation><Label>when young</Label></Representation><ModifierClass>Seasonal</ModifierClass></Modifier>
 </Modifiers>
 <ConceptStates><StateDefinition id="green"><Representation><Label>green</Label></Representation></StateDefinition></ConceptStates>
</DescriptiveConcept></DescriptiveConcepts>
<Characters>
 <CategoricalCharacter id="colour"><Representation><Label>Tail colour</Label></Representation><States>
  <StateReference id="c1" ref="green"/>
  <StateDefinition id="c2"><Representation><Label>brown</Label></Representation></StateDefinition>
  <StateDefinition id="c3"><Representation><Label>pink</Label></Representation></StateDefinition></States></CategoricalCharacter>
 <CategoricalCharacter id="tail"><Representation><Label>Tail</Label><Label xml:lang="fr">Queue</Label>
   <Detail>Look from above.</Detail><Detail role="InternalNotes">ask the warden</Detail></Representation><States>
  <StateDefinition id="t1"><Representation><Label>present</Label><Label xml:lang="fr">présente</Label>
   <Detail>Longer than the head</Detail><MediaObject ref="m2"/></Representation></StateDefinition>
  <StateDefinition id="t2"><Representation><Label>absent</Label></Representation></StateDefinition></States></CategoricalCharacter>
 <CategoricalCharacter id="toes"><Representation><Label>Toes</Label></Representation><States>
  <StateDefinition id="o4"><Representation><Label>4</Label></Representation></StateDefinition>
  <StateDefinition id="o5"><Representation><Label>5</Label></Representation></StateDefinition></States></CategoricalCharacter>
 <QuantitativeCharacter id="size"><Representation><Label>Length</Label></Representation>
  <MeasurementUnit><Label role="Abbrev">mm</Label></MeasurementUnit></QuantitativeCharacter>
</Characters>
<CharacterTrees><CharacterTree id="tree"><Representation><Label>All</Label></Representation><Nodes>
 <Node id="n"><DescriptiveConcept ref="body"/></Node>
 <CharNode><Parent ref="n"/><Character ref="tail"/></CharNode>
 <CharNode><Parent ref="n"/><DependencyRules><InapplicableIf><State ref="t2"/></InapplicableIf></DependencyRules>
  <Character ref="colour"/></CharNode></Nodes></CharacterTree></CharacterTrees>
<CodedDescriptions>
 <CodedDescription id="d1"><Representation><Label>Newt</Label><Label xml:lang="fr">Triton</Label><MediaObject ref="m1"/></Representation>
  <SummaryData><Categorical ref="tail"><Ratings><Rating context="ObservationConvenience" rating="Rating5of5"/></Ratings><State ref="t1"/></Categorical>
  <Categorical ref="colour"><State ref="c2"/><State ref="c1"><Modifier ref="rare"/></State></Categorical>
  <Categorical ref="toes"><State ref="o4"/></Categorical>
  <Quantitative ref="size"><Measure type="Min" value="70"/><Measure type="Max" value="110"/></Quantitative></SummaryData></CodedDescription>
 <CodedDescription id="d2"><Representation><Label>Frog</Label></Representation>
  <SummaryData><Categorical ref="tail"><State ref="t2"/></Categorical><Categorical ref="colour"><Status code="NotApplicable"/></Categorical>
  <Categorical ref="toes"><State ref="o5"/></Categorical>
  <Quantitative ref="size"><Measure type="Mean" value="60"/><Measure type="SD" value="5"/></Quantitative></SummaryData></CodedDescription>
 <CodedDescription id="d3"><Representation><Label>Salamander</Label></Representation>
  <SummaryData><Categorical ref="tail"><State ref="t1"/></Categorical>
  <Categorical ref="colour"><State ref="c1"><Modifier ref="young"/></State><State ref="nowhere"/></Categorical>
  <Quantitative ref="size"><Measure type="Min" value="NaN"/></Quantitative></SummaryData></CodedDescription>
</CodedDescriptions>
<Agents><Agent id="a1"><Representation><Label>The pond group</Label></Representation></Agent></Agents>
<MediaObjects>
 <MediaObject id="m1"><Representation><Label>A newt</Label></Representation><Owners><Agent ref="a1" role="own"/></Owners>
  <Type>Image</Type><Source href="images/newt%201.png"/></MediaObject>
 <MediaObject id="m2"><Representation><Label>A tail</Label></Representation><Type>Image</Type><Source href="https://example.org/tail.png"/></MediaObject>
</MediaObjects>
</Dataset></Datasets>
"""
