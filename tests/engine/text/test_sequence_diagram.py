import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repotell.engine.text.sequence_diagram import Message, Participant, SequenceDiagram, read_sequence_mermaid

labels = st.text(st.characters(codec="ascii", min_codepoint=32, max_codepoint=126), min_size=1).filter(
    lambda label: label == label.strip()
)


@settings(derandomize=True, max_examples=50)
@given(labels, labels, st.booleans())
def test_any_label_comes_back_from_mermaid(owner, name, indirect):
    participants = (Participant("p0", "Caller"), Participant("p1", owner))
    diagram = SequenceDiagram(participants, (Message("p0", "p1", name, indirect=indirect), Message("p1", "p1", "go")))
    assert read_sequence_mermaid(diagram.mermaid) == diagram


def test_participants_need_not_be_declared():
    diagram = read_sequence_mermaid("sequenceDiagram\n%% a remark\nactor B as Bob\nA -->> B : hello")
    assert diagram.participants == (Participant("B", "Bob"), Participant("A", "A"))
    assert diagram.messages == (Message("A", "B", "hello", indirect=True),)


@pytest.mark.parametrize(
    "source", ["", "sequenceDiagram", "flowchart TD\na --> b", "sequenceDiagram\nloop x\nA->>B: y"]
)
def test_anything_else_is_left_as_text(source):
    assert read_sequence_mermaid(source) is None
