import gzip
import io
import random
import tarfile
import zipfile

import pytest

from kxsite.engine.formats import archives
from kxsite.engine.formats.archives import Member, is_os_junk, unpack
from kxsite.engine.formats.report import Note


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


@pytest.fixture
def unpacked(tmp_path):
    def run(data, name="upload.zip"):
        (tmp_path / "original").write_bytes(data)
        found = list(unpack(tmp_path / "original", name))
        members = {item.name: item.data for item in found if isinstance(item, Member)}
        return members, [str(item) for item in found if isinstance(item, Note)]

    return run


def test_a_plain_file_gives_itself_whatever_its_name(unpacked):
    assert unpacked(b"heron") == ({"upload.zip": b"heron"}, [])


def test_archives_are_told_by_content_and_nest(unpacked):
    upload = zipped({"a/": b"", "a/heron.nt.gz": gzip.compress(b"heron"), "b\\more": zipped({"wren.ttl": b"wren"})})
    assert unpacked(upload, "birds") == ({"birds/a/heron.nt": b"heron", "birds/b/more/wren.ttl": b"wren"}, [])


def test_a_tar_gives_its_files_and_follows_no_link(unpacked):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        file, link = tarfile.TarInfo("./heron.ttl"), tarfile.TarInfo("link.ttl")
        file.size, link.type, link.linkname = 5, tarfile.SYMTYPE, "heron.ttl"
        archive.addfile(file, io.BytesIO(b"heron"))
        archive.addfile(link)
    members, notes = unpacked(buffer.getvalue(), "birds.tgz")
    assert members == {"birds.tgz/heron.ttl": b"heron"}
    assert notes == ["skipped: birds.tgz/link.ttl: it is a link or a device, not a file"]


def test_a_mac_zip_gives_composed_names_and_no_os_junk(unpacked):
    upload = zipped({"heXXron.ttl": b"heron", "__MACOSX/._heron.ttl": b"x", "a/.DS_Store": b"x"})
    without_utf8_flag = upload.replace(b"XXron", "\u0301ron".encode())
    assert unpacked(without_utf8_flag) == ({"upload.zip/héron.ttl": b"heron"}, [])


def test_os_junk_is_told_by_any_part_of_the_path():
    assert all(map(is_os_junk, ["a/._b.jpg", "__MACOSX/a.jpg", "a\\Thumbs.db", ".DS_Store"]))
    assert all(map(is_os_junk, ["a/@eaDir/b.jpg/c.jpg", ".@__thumb/b.jpg", "#recycle/b.csv", "A Previews.lrdata/b"]))
    assert not any(map(is_os_junk, ["recycle/a.jpg", "#1/a.jpg", "@home/a.jpg", "snapshots/a.jpg", "trash.jpg"]))
    assert not any(map(is_os_junk, ["a._b.jpg", "thumbs/a.jpg", "./a.ttl"]))


def test_a_workbook_is_not_taken_apart(unpacked):
    workbook = zipped({"[Content_Types].xml": b"<Types/>", "xl/workbook.xml": b"<workbook/>"})
    assert unpacked(zipped({"birds.xlsx": workbook})) == ({"upload.zip/birds.xlsx": workbook}, [])


def test_positions_rise_to_one(tmp_path):
    (tmp_path / "original").write_bytes(zipped({"a": b"1", "b": zipped({"c": b"2", "d": b"3"})}))
    assert [member.position for member in unpack(tmp_path / "original", "upload")] == [0.5, 0.75, 1.0]


def test_a_damaged_or_encrypted_member_costs_only_itself(unpacked):
    upload = bytearray(zipped({"locked": b"owl", "damaged": b"heron", "sound": b"wren"}, zipfile.ZIP_STORED))
    upload[upload.index(b"PK\x01\x02") + 8] |= 1
    members, (locked, damaged) = unpacked(upload.replace(b"heron", b"egret"))
    assert members == {"upload.zip/sound": b"wren"}
    assert "upload.zip/locked: it is encrypted" in locked
    assert "upload.zip/damaged: it is damaged" in damaged


def test_a_cut_gzip_keeps_its_start(unpacked):
    data = random.Random(0).randbytes(10_000)
    members, (note,) = unpacked(gzip.compress(data)[:5_000], "birds.nt.gz")
    assert len(members["birds.nt"]) > 4_900
    assert data.startswith(members["birds.nt"])
    assert "cut short" in note


@pytest.mark.parametrize(("upload", "cause"), [(zipped({"a": b"1"})[:40], "incomplete"), (zipped({}), "no files")])
def test_a_useless_zip_says_why(unpacked, upload, cause):
    members, (note,) = unpacked(upload)
    assert members == {}
    assert cause in note


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped({"zeros": data})])
@pytest.mark.parametrize(("limit", "cause"), [("ALWAYS_ALLOWED_BYTES", "unpacks to"), ("MAX_MEMBER_BYTES", "larger")])
def test_too_much_content_is_refused(unpacked, monkeypatch, pack, limit, cause):
    monkeypatch.setattr(archives, limit, archives.MIB)
    members, (note,) = unpacked(pack(bytes(4 * archives.MIB)))
    assert members == {}
    assert cause in note


def test_too_many_members_are_refused_before_any_is_read(unpacked, monkeypatch):
    monkeypatch.setattr(archives, "MAX_MEMBERS", 2)
    members, (note,) = unpacked(zipped(dict.fromkeys("abc", b"1")))
    assert members == {}
    assert "more than 2 files" in note


def test_nesting_is_bounded(unpacked):
    upload = b"heron"
    for _ in range(archives.MAX_NESTING):
        upload = gzip.compress(upload)
    assert unpacked(upload, "birds") == ({"birds": b"heron"}, [])
    assert unpacked(gzip.compress(upload), "birds") == ({}, ["skipped: birds: archives are nested more than 4 deep"])
