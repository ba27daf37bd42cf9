from mediaretrieval.engine.images.boilerplate import is_boilerplate

BY_MACHINES = r"""KONICA MINOLTA DIGITAL CAMERA|KODAK Digital Still Camera|ACME TRAIL CAMERA|Digital Camera|SAMSUNG
Samsung Techwin Digital Camcorder|<Digimax S500 / Kenox S500>|PENTAX Image|Exif_JPEG_420|DCIM\100MEDIA\DJI_0001.JPG
C:\DCIM\100GOPRO\GOPR0020.GPR|IMG_20120603_101500|_DSC0042|scan12.tif|Processed with VSCO with c1 preset|Untitled
Created with GIMP|filter: 0; jpegRotation: 90; module:1;|--|Nikon D750|Browning Trail Camera|Digital image"""
BY_PEOPLE = """Fox on the trail camera|FOX ON TRAIL CAMERA|My new digital camera|Apple|Camera|Game|Trail|Nikon F3|2012
🦊|Olympus|Mount Olympus|Still life|BOX CAMERA|fox|Picture 12 of the herbarium|Created with love|Canon Hill
鳥|Trail 5"""


def test_what_machines_write_is_told_from_what_people_write():
    machines, people = (texts.replace("\n", "|").split("|") for texts in (BY_MACHINES, BY_PEOPLE))
    assert [text for text in machines if not is_boilerplate(text, "Nikon D750")] == []
    assert [text for text in people if is_boilerplate(text, "Apple iPhone 7")] == []


def test_a_shooting_mode_is_boilerplate_only_from_a_phone_that_writes_one():
    assert [is_boilerplate(text, "Huawei CLT-L09") for text in ("dav", "oznorWO", "Fox", "heron")] == [1, 1, 0, 0]
    assert not is_boilerplate("dav", "Nikon D750")
