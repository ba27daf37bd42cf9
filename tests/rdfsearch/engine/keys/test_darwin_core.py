import pytest

from rdfsearch.engine.keys.annotations import about_in
from rdfsearch.engine.keys.darwin_core import read_darwin_core
from rdfsearch.engine.keys.model import About
from rdfsearch.engine.parsers.notes import Notes
from tests.rdfsearch.graphs import pictures_of, sheet_of, upload_of

TABLES = {
    "taxon.csv": "taxonID,scientificName,family,acceptedNameUsageID,nomenclaturalCode\n"
    "1,Bufo bufo,Bufonidae,,ICZN\n2,Hyla arborea,Hylidae,2,ICZN\n3,Rana bufo,,1,\n",
    "facts.csv": "taxonID,measurementType,measurementValue,measurementUnit\n"
    "1,skin,warty,\n1,body_length,11,cm\n2,skin,smooth,\n2,body_length,40,mm\n2,body_length,45,mm\n9,skin,dry,\n",
    "names.csv": "taxonID,vernacularName,language\n1,Erdkröte,de\n1,Common toad,en\n",
    "media.csv": "taxonID,identifier,format,creator,license\n2,https://example.org/2,image/jpeg,The museum,CC0\n",
}
EML = """<eml:eml xmlns:eml="eml://ecoinformatics.org/eml-2.1.1"><dataset><title>Toads</title>
<creator><organizationName>The museum</organizationName></creator>
<intellectualRights><para>Under <ulink url="https://example.org/by">a licence</ulink></para></intellectualRights>
</dataset></eml:eml>"""


def with_meta():
    """The same tables with tabs and no headers."""
    files, sections = {}, []
    for name, text in TABLES.items():
        header, _, rows = text.partition("\n")
        tag, link = ("core", "id") if name == "taxon.csv" else ("extension", "coreid")
        terms = enumerate(header.split(","))
        fields = "".join(f'<field index="{at}" term="http://rs.tdwg.org/dwc/terms/{term}"/>' for at, term in terms)
        location = f"<files><location>{name}</location></files>"
        sections.append(f'<{tag} fieldsTerminatedBy="\\t">{location}<{link} index="0"/>{fields}</{tag}>')
        files[name] = rows.replace(",", "\t")
    return files | {"meta.xml": f'<archive xmlns="http://rs.tdwg.org/dwc/text/">{"".join(sections)}</archive>'}


@pytest.mark.parametrize("files", [TABLES, with_meta()], ids=["without meta.xml", "with it"])
def test_the_tables_make_one_row_a_taxon(files):
    index, notes = upload_of(files | {"eml.xml": EML})
    assert sheet_of(index) == {
        "Common toad": {
            "Other names": "Bufo bufo; Rana bufo",
            "Skin": "warty",
            "Body length (cm)": "11",
            "Family": "Bufonidae",
        },
        "Hyla arborea": {"Skin": "smooth", "Body length (cm)": "4 to 4.5", "Family": "Hylidae"},
    }
    assert pictures_of(index, "Hyla arborea") == [("https://example.org/2", "The museum", "CC0")]
    assert about_in(index.curation) == About("Toads", "", "The museum", "https://example.org/by")
    assert [note.rpartition(": ")[2] for note in notes] == [
        "the columns nomenclaturalCode",
        "the rows that belong to no accepted taxon (1)",
    ]


def test_meta_xml_reaches_no_file_outside_the_archive():
    files = with_meta()
    _, notes = upload_of(
        files | {"meta.xml": files["meta.xml"].replace("names.csv", "../names.csv"), "../names.csv": "x"}
    )
    assert "skipped: meta.xml: the table ../names.csv, which is not in the archive" in notes


def test_a_common_name_keeps_its_language_however_that_is_written():
    names = "1,Kärnkonn,est\n1,Sapo común,Spanish\n1,Vanlig padda,swe\n1,Common toad,en-GB\n1,Losgann,Gaelic\n"
    tables = {"taxon.csv": TABLES["taxon.csv"], "names.csv": f"taxonID,vernacularName,language\n{names}"}
    toad = read_darwin_core({name: (text.encode(), Notes(name)) for name, text in tables.items()}).taxa[0]
    assert toad.name == {"": "Common toad", "et": "Kärnkonn", "es": "Sapo común", "sv": "Vanlig padda"}
    assert "Losgann" in toad.other_names
