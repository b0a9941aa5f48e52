"""A premise, and a planner whose answers a test may alter."""

import json

from trials import scripted

TWIST = "In truth Inés had cut the mooring rope, because Corin had sold her mother's ring."
ENDING = "At the end Una sinks the rope in the harbour."
PREMISE = (
    "Sergeant Una O'Dowd looks into the drowning of Corin Vale. His sister Inés, Dr. Pike and "
    f"the cook Li Wei all blame a storm. {TWIST} The reader must not learn this until near the "
    f"end. Una cannot swim. {ENDING}"
)


def answering(change):
    """A script that lets `change` alter each answer, given the request."""

    def script(request):
        if not request.schema:
            return scripted.answer(request)
        answer = json.loads(scripted.answer(request))
        change(answer, request)
        return json.dumps(answer)

    return script


def owed(spec):
    return [event for turn in spec.transitions for event in turn.obligations]
