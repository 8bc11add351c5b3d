"""What the readers of XML share: parsing, and accounting for each element and attribute."""

from collections.abc import Collection
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from shatterproof.inputs.text import unsupported
from shatterproof_model.errors import InputError, brief


def parse(path: str, text: str, form: str) -> Element:
    """The root, which must be the element `form`. Names lose their namespaces."""
    blank = text[: len(text) - len(text.lstrip())]
    try:
        root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        line, cause = error.position[0] + blank.count("\n"), str(error).partition(":")[0]
        raise InputError(f"{path} is not valid {form}: line {line}: {cause}") from None
    for element in root.iter():
        element.tag = _local(element.tag)
        element.attrib = {_local(name): value for name, value in element.items()}
    if root.tag != form:
        raise InputError(f"{path} is not valid {form}: it begins with <{root.tag}>")
    return root


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def account(
    path: str, place: str, element: Element, children: Collection[str], attributes: Collection[str]
) -> None:
    """Refuse whatever else the element holds."""
    for child in element:
        if child.tag not in children:
            raise unsupported(path, place, f"the element <{child.tag}> in <{element.tag}>")
    for name in element.attrib:
        if name not in attributes:
            raise unsupported(path, place, f"the attribute {brief(name)} of <{element.tag}>")
