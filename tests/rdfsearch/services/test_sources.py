import io
import re
import shutil

import pytest

from kxsite.collections.deletion import delete_collection
from kxsite.collections.maintenance import catch_up
from kxsite.engine import builds
from kxsite.jobs.models import Job
from rdfsearch import jobs
from rdfsearch.models import Dataset
from rdfsearch.services import datasets, maintenance, sources
from rdfsearch.services.builds import INDEX
from tests.rdfsearch.graphs import BIRDS, about, add_file, clue, new_dataset, pictures_of, turtle

ROBIN = ':robin a :Bird ; rdfs:label "Robin" ; :colour "red" .'
JAY = ':jay a :Bird ; rdfs:label "Jay" ; :colour "pink" .'


def names(dataset):
    dataset.refresh_from_db()
    index = INDEX.load(dataset)
    return {index.entity_name(entity) for entity in range(dataset.entity_count)}


def test_the_same_file_again_changes_nothing(dataset):
    intake = add_file(dataset, BIRDS, name="copy.ttl")
    assert (intake.added, intake.changed, dataset.files.count()) == ([], [], 1)
    assert Dataset.objects.get().revision == dataset.revision


def test_another_file_of_the_same_name_is_added(dataset, run_jobs):
    assert add_file(dataset, ROBIN).same_name == ["birds.ttl"]
    run_jobs()
    assert names(dataset) > {"Robin", "Wren"}


def test_a_replacement_can_be_undone(dataset, run_jobs):
    add_file(dataset, ROBIN, replace=True)
    run_jobs()
    assert names(dataset) == {"Robin"}
    sources.restore_file(dataset.files.get(state="replaced"))
    run_jobs()
    assert "Wren" in names(dataset) and "Robin" not in names(dataset)


def test_an_unreadable_file_replaces_nothing_and_fails_its_job(dataset, run_jobs):
    add_file(dataset, "", replace=True)
    job, _training = run_jobs()
    assert job.state == Job.State.FAILED and "birds.ttl: it holds no statements" in job.error
    assert len(names(dataset)) == 6


@pytest.mark.parametrize("withdraw", [sources.unpublish_file, sources.delete_file])
def test_a_withdrawn_file_is_hidden_at_once_and_leaves_no_build(dataset, run_jobs, client, withdraw):
    (robin,) = add_file(dataset, ROBIN, name="robin.ttl").added
    run_jobs()
    withdraw(dataset.files.get(pk=robin.pk))
    assert client.get("/datasets/birds/?q=robin").status_code == 503
    run_jobs()
    assert "Robin" not in names(dataset)
    assert [build.name for build in (dataset.folder / "builds").iterdir()] == [dataset.build]


def test_deleting_the_last_file_empties_the_dataset(dataset, run_jobs, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        sources.delete_file(dataset.files.get())
    assert [job.state for job in run_jobs()] == [Job.State.DONE]
    assert [path for path in dataset.folder.rglob("*") if path.is_file()] == []


def test_deleting_a_dataset_removes_its_folder_and_stops_its_jobs(
    dataset, run_jobs, django_capture_on_commit_callbacks
):
    datasets.rebuild(dataset)
    with django_capture_on_commit_callbacks(execute=True):
        delete_collection(dataset)
    assert not dataset.folder.exists() and run_jobs() == []


def test_a_failed_job_leaves_the_last_build_serving(dataset, run_jobs):
    datasets.choose_class(dataset, "http://example.org/Fish")
    (job,) = run_jobs()
    assert "Nothing in the data has the type" in job.error
    assert len(names(dataset)) == 6


def test_an_older_revision_never_replaces_a_newer_build(dataset):
    Dataset.objects.update(build_revision=dataset.revision + 5)
    jobs.BUILD.run_here(dataset)
    assert (
        [build.name for build in (dataset.folder / "builds").iterdir()]
        == [Dataset.objects.get().build]
        == [dataset.build]
    )


def test_queued_rebuilds_merge(run_jobs):
    dataset = new_dataset()
    add_file(dataset, ROBIN, name="robin.ttl")
    assert [job.kind for job in run_jobs()] == [jobs.BUILD.name, jobs.TRAIN.name]
    assert len(names(dataset)) == 7


@pytest.mark.parametrize("fault", ["old format", "missing"])
def test_an_unusable_build_is_made_again_at_the_start(dataset, run_jobs, fault):
    if fault == "missing":
        shutil.rmtree(dataset.folder / "builds")
    else:
        Dataset.objects.update(build_format=0)
    catch_up()
    run_jobs()
    assert len(names(dataset)) == 6


def test_the_demo_is_public_and_marked_as_model_written(run_jobs, client):
    maintenance.load_demo()
    run_jobs()
    assert Dataset.objects.get().entity_count == 100
    assert "Model-written sample data" in client.get("/datasets/sample-animals/").text
    dataset = Dataset.objects.get()
    index = INDEX.load(dataset)
    assert index.depictions.unmatched == []
    assert pictures_of(index, "Red fox") == [("drawings.zip/Red fox.png", "OpenMoji (openmoji.org)", "CC BY-SA 4.0")]
    assert pictures_of(index, "Meerkat") == []
    assert about(index, "Class").wording == "What kind of animal is it?"
    assert index.definition(clue(index, "Class", "insect").feature) == "Has six legs."
    shown = re.findall(r'src="(/datasets/sample-animals/pictures/[^"]+)"', client.get("/datasets/").text)
    assert len(set(shown)) == 4 and client.get(shown[0]).status_code == 200


def test_the_demo_loads_without_its_drawings(db, monkeypatch):
    monkeypatch.setattr("rdfsearch.demo.drawings.PACKAGE", "not_installed")
    maintenance.load_demo()
    assert sorted(Dataset.objects.get().files.values_list("name", flat=True)) == ["animals.ttl", "questions.ttl"]


def upload_together(dataset, *texts):
    stored = sources.store_files(dataset, [("birds.ttl", io.BytesIO(turtle(text))) for text in texts])
    intake = sources.add_sources(dataset, stored, intent=sources.Intent.REPLACE)
    jobs.BUILD.enqueue(dataset)
    return intake


def test_namesakes_in_one_upload_replace_earlier_files_but_not_each_other(dataset, run_jobs):
    upload_together(dataset, ROBIN, JAY)
    run_jobs()
    assert names(dataset) == {"Robin", "Jay"}
    assert len(upload_together(dataset, ROBIN, JAY).unchanged) == 2


def test_a_known_file_is_not_replaced_by_a_namesake_that_comes_with_it(dataset, run_jobs):
    upload_together(dataset, BIRDS, ROBIN)
    run_jobs()
    assert names(dataset) > {"Robin", "Wren"}


def test_the_later_of_two_waiting_replacements_wins(dataset, run_jobs):
    upload_together(dataset, ROBIN)
    upload_together(dataset, JAY)
    run_jobs()
    assert names(dataset) == {"Jay"}


def test_undoing_a_replacement_hides_its_data_at_once(dataset, run_jobs, client):
    add_file(dataset, ROBIN, replace=True)
    run_jobs()
    sources.restore_file(dataset.files.get(state="replaced"))
    assert client.get("/datasets/birds/?q=robin").status_code == 503


def test_a_dataset_deleted_as_its_build_is_saved_leaves_nothing(dataset, run_jobs, monkeypatch):
    write = builds.write

    def delete_then_write(*arguments):
        delete_collection(Dataset.objects.get())
        return write(*arguments)

    monkeypatch.setattr(builds, "write", delete_then_write)
    datasets.rebuild(dataset)
    run_jobs()
    assert not dataset.folder.exists()


def test_a_note_that_quotes_a_nul_can_be_stored_in_any_database(dataset, run_jobs):
    add_file(dataset, f"{ROBIN}\n:jay \0 :blue .", name="robin.ttl")
    run_jobs()
    (note,) = dataset.files.get(name="robin.ttl").report
    assert "\0" not in note.message and note.line == 9
