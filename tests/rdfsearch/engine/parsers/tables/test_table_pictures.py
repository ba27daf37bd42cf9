import pytest


@pytest.mark.parametrize(
    ("heading", "cell", "names"),
    [
        ("File", "Eleusine.gif", ["Eleusine.gif"]),
        ("Plate", "photos/a 1.JPG; photos/a2.jpg", ["photos/a 1.JPG", "photos/a2.jpg"]),
        ("Bild", r"fotos\Poa, Blüte.jpeg, b.png", ["b.png", r"fotos\Poa, Blüte.jpeg"]),
        ("Image file", "IMG_0042 | IMG_0043", ["IMG_0042", "IMG_0043"]),
        ("Photos", "a.jpg; https://e.org/w=1,h=2/b", ["a.jpg", "<https://e.org/w=1,h=2/b>"]),
    ],
)
def test_a_picture_is_named_by_its_file_or_its_address(sheet, heading, cell, names):
    assert sheet(f'Name,{heading}\nPoa,"{cell}"\n').things["poa"] == {"label": ["Poa"], "depiction": names}


def test_a_credit_and_a_licence_belong_to_the_pictures_beside_them(sheet):
    read = sheet("Name,Photo,Photographer,Licence\nPoa,poa.jpg,The herbarium,CC BY\n")
    assert read.things["poa"]["pictureCredit"] == ["The herbarium"]
    assert read.things["poa"]["pictureLicence"] == ["CC BY"]
    assert sheet("Name,Licence\nLinux,GPL\n").things["linux"]["Licence"] == ["GPL"]


def test_what_is_said_about_pictures_is_no_picture(sheet):
    read = sheet("Name,Photo,Images,Image quality\nPoa,yes,3,good\nCarex,no,12,poor\n")
    assert list(read.kinds.values()) == ["name", "yes-no", "number", "one-value"]
