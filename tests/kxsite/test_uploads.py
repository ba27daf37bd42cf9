import io
import os
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st


def receive(rf, contents):
    files = [SimpleUploadedFile(f"{number}.ttl", content) for number, content in enumerate(contents)]
    return rf.post("/", {"files": files}).FILES.getlist("files")


@given(st.lists(st.binary(max_size=50), max_size=6), st.integers(0, 60))
def test_each_upload_reads_as_its_own_file(rf, contents, cut):
    uploads = receive(rf, contents)
    heads = [upload.read(cut) for upload in uploads]
    assert [head + upload.read() for head, upload in zip(heads, uploads, strict=True)] == contents
    assert [upload.size for upload in uploads] == [len(content) for content in contents]


def test_uploaded_zip_opens_after_its_neighbour_is_closed(rf):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        writer.writestr("inner", b"x" * 200_000)
    before, upload, _ = receive(rf, [b"before", archive.getvalue(), b"after"])
    before.close()
    assert zipfile.ZipFile(upload).read("inner") == b"x" * 200_000


def test_twenty_thousand_files_take_one_descriptor(rf):
    open_before = len(os.listdir("/dev/fd"))  # noqa: PTH208
    uploads = receive(rf, [b"%200d" % number for number in range(20_000)])
    assert len(os.listdir("/dev/fd")) <= open_before + 1  # noqa: PTH208
    assert [int(upload.read()) for upload in uploads] == list(range(20_000))
