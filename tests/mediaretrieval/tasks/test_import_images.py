import io

import pytest
from PIL import ExifTags, Image

from kxsite.jobs.models import Job
from kxsite.jobs.queue import retry
from mediaretrieval.models import Item, Upload
from mediaretrieval.services import storage, uploads
from mediaretrieval.tasks import import_images, import_upload
from tests.mediaretrieval.albums import png, send, zipped


@pytest.fixture
def load(run_jobs):
    def load(files, **options):
        upload = send(files, **options)
        run_jobs()
        upload.refresh_from_db()
        return upload

    return load


def sheet(*rows):
    return "\n".join(["file,description,tags", *rows]).encode()


def said():
    return [(item.name, item.description, item.tags) for item in Item.objects.all()]


def camera_photo():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.Base.ImageDescription] = "The harbour"
    exif[ExifTags.Base.Artist] = "Port archive"
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitudeRef: "N", ExifTags.GPS.GPSLatitude: (59.0, 54.0, 0.0)}
    file = io.BytesIO()
    Image.new("RGB", (1000, 500), "navy").save(file, "JPEG", exif=exif)
    return file.getvalue()


def test_the_original_is_untouched_and_renditions_are_upright_without_gps(load):
    upload = load({"trip/harbour.jpg": camera_photo()})
    item = Item.objects.get()
    assert (item.name, item.width, item.height, item.description) == ("harbour.jpg", 500, 1000, "The harbour")
    assert storage.original_path(item.library, item.digest).read_bytes() == camera_photo()
    with Image.open(storage.rendition_path(item.library, item.digest, "thumbnail")) as thumbnail:
        assert (thumbnail.size, dict(thumbnail.getexif())) == ((240, 480), {})
    assert not upload.folder.exists()


def test_what_is_said_for_all_adds_to_what_a_picture_says_of_itself(load):
    files = {"harbour.jpg": camera_photo(), "a.png": png(1)}
    for _ in range(2):
        upload = load(files, description="Oslo in May", tags=["Norway"], credit="Club")
        assert said() == [("harbour.jpg", "The harbour\nOslo in May", ["Norway"]), ("a.png", "Oslo in May", ["Norway"])]
    assert [item.credit for item in Item.objects.all()] == ["Port archive", "Club"]
    assert upload.outcome == "2 already there"


def test_the_same_bytes_are_one_image_with_the_words_of_both(load):
    rows = sheet("a.png,A stork,bird", "copy.png,On its nest,Bird;nest")
    upload = load({"a.png": png(1), "copy.png": png(1), "sheet.csv": rows})
    assert said() == [("a.png", "A stork\nOn its nest", ["bird", "nest"])]
    assert list(map(str, upload.report)) == [
        "repaired: copy.png: it has the same bytes as a.png, so they are one image"
    ]


def test_two_files_of_one_name_are_two_images_each_with_the_sheet_beside_it(load):
    folders = {"may/a.png": png(1), "may/s.csv": sheet("a.png,May,"), "june/a.png": png(2)}
    load({"year.zip": zipped(folders | {"june/s.csv": sheet("a.png,June,")})})
    assert said() == [("a.png", "May", []), ("a.png", "June", [])]


def test_a_bad_file_or_row_is_named_and_costs_only_itself(load):
    files = {"a.png": png(1), "cut.png": png(2)[:200], "empty.jpg": b"", "notes.txt": b"Hello", "odd.csv": b"x,y\n1,2"}
    upload = load(files | {"s.csv": sheet("a.png,Fine,", "gone.png,Lost,")})
    assert said() == [("a.png", "Fine", [])]
    places = [(note.file, note.line) for note in upload.report]
    assert places == [("cut.png", None), ("empty.jpg", None), ("notes.txt", None), ("odd.csv", None), ("s.csv", 3)]
    assert len(list((upload.library.folder / "originals").iterdir())) == 1


def test_an_upload_without_an_image_fails_with_its_cause(load):
    load({"empty.jpg": b""})
    assert Job.objects.get().error == "Nothing was loaded.\nskipped: empty.jpg: the file is empty"


def test_a_later_sheet_alone_corrects_earlier_images_and_reports_what_it_replaced(load):
    load({"a.png": png(1), "s.csv": sheet("a.png,A crane,bird")})
    upload = load({"s.csv": sheet("a.png,A stork,white")})
    assert said() == [("a.png", "A stork", ["bird", "white"])]
    assert "“A crane”" in str(upload.report[0])


def test_uploading_again_leaves_a_curators_edits(load):
    files = {"a.png": png(1), "s.csv": sheet("a.png,A crane,bird;wrong")}
    load(files)
    Item.objects.update(description="A stork", tags=["bird"], published=False)
    assert load(files).outcome == "1 already there"
    upload = load({"a.png": png(1), "s.csv": sheet("a.png,A heron,bird;wrong;white")})
    assert said() == [("a.png", "A stork", ["bird", "white"])]
    assert "a curator has edited its description" in str(upload.report[0])
    assert not Item.objects.get().published


def test_an_import_that_broke_off_finishes_when_retried(load, run_jobs, monkeypatch):
    monkeypatch.setattr(import_images, "ITEMS_PER_TRANSACTION", 1)
    move_in = storage.move_in

    def fill_the_disk(library, source, digest):
        move_in(library, source, digest)
        if library.items.exists():
            raise OSError

    with monkeypatch.context() as patch:
        patch.setattr(storage, "move_in", fill_the_disk)
        upload = load({f"{number}.png": png(number) for number in range(3)})
    assert (upload.outcome, Item.objects.count()) == ("not read yet", 1)
    retry(Job.objects.get(state="failed").pk)
    run_jobs()
    assert [name for name, _, _ in said()] == ["0.png", "1.png", "2.png"]
    assert len(list((upload.library.folder / "renditions").iterdir())) == 6
    assert Upload.objects.get().outcome == "3 new"


def test_the_report_of_an_import_that_broke_off_tells_what_the_first_run_replaced(load, run_jobs, monkeypatch):
    load({"a.png": png(1), "s.csv": sheet("a.png,A crane,")})
    with monkeypatch.context() as patch:
        patch.setattr(import_upload, "_mark_read", lambda upload, notes: 1 / 0)
        upload = load({"b.png": png(2), "s.csv": sheet("a.png,A stork,")})
    retry(Job.objects.get(state="failed").pk)
    run_jobs()
    upload.refresh_from_db()
    assert (upload.outcome, "“A crane”" in upload.report[0].message) == ("1 new, 1 updated", True)


def test_a_discarded_upload_leaves_nothing(run_jobs, django_capture_on_commit_callbacks):
    upload = send({"a.png": png(1)})
    with django_capture_on_commit_callbacks(execute=True):
        uploads.discard(upload)
    assert (run_jobs(), Upload.objects.count(), upload.folder.exists()) == ([], 0, False)


def test_what_a_killed_import_had_saved_is_indexed_once_it_is_discarded(run_jobs):
    upload = send({"a.png": png(1)})
    upload.library.revise()
    uploads.discard(upload)
    run_jobs()
    assert not upload.library.is_build_behind()
