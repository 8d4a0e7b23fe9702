"""Every operation of AutoRest's lro.json, from its unedited description, waited for against its own test server."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import servers

DESCRIPTION = servers.AUTOREST / "swagger/lro.json"
DOCUMENT = json.loads(DESCRIPTION.read_text("utf-8-sig"))
METHODS = {operation["operationId"]: method for item in DOCUMENT["paths"].values() for method, operation in item.items()}
REQUEST_ID = "x-ms-client-request-id: 9C4D50EE-2D56-4CD3-8152-34347DC9F2B0"

# These give the job's state or nothing, since they have no resource to give.
NO_RESOURCE = ["LROs_post202NoRetry204", "LROsCustomHeader_post202Retry200", "LROsCustomHeader_postAsyncRetrySucceeded"]
SOUND_AMONG_THE_SAD = ["LROSADs_delete204Succeeded"]
# Their POST is first answered 500, and sending it again could start a second job.
NOT_RESENT = ["LRORetrys_post202Retry200", "LRORetrys_postAsyncRelativeRetrySucceeded"]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with servers.autorest(tmp_path_factory.mktemp("autorest")) as url:
        yield url


def fault(name, result):
    """What is wrong with the way that an operation ended, if anything."""
    error = json.loads(result.stderr or "{}").get("error")
    if name.startswith("LROSADs_") and name not in SOUND_AMONG_THE_SAD:
        return "it is malformed, and passed" if result.code == 0 else None
    if name in NOT_RESENT:
        return None if (result.code, error) == (8, "outcome_unknown") else f"it is in doubt, and gave {result.stderr}"
    if "fail" in name.lower() or "cancel" in name.lower():
        return None if (result.code, error) == (1, "job_failed") else f"it fails, and gave {result.stderr}"
    if result.code != 0 or result.stderr:
        return f"it succeeds, and gave {result.stderr}"
    if METHODS[name] == "delete" or name in NO_RESOURCE + SOUND_AMONG_THE_SAD:
        return None
    [resource] = result.json if isinstance(result.json, list) else [result.json]
    state = resource.get("properties", {}).get("provisioningState", "Succeeded")
    return None if "id" in resource and state == "Succeeded" else f"it printed {resource}"


def test_each_job_ends_as_its_description_says(ocli, server):
    ocli.ok("spec add lro", DESCRIPTION, "--base-url", server)
    ocli.configure("lro", {"max-destructive": 100})

    def run(name):
        return ocli.run(f"run lro.{name} --wait --yes --header", REQUEST_ID)

    with ThreadPoolExecutor(16) as pool:
        results = dict(zip(METHODS, pool.map(run, METHODS), strict=True))
    assert len(results) == 81
    assert {name: found for name, result in results.items() if (found := fault(name, result))} == {}
