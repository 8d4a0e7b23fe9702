"""An ordinary FastAPI application. ocli sees only the description that FastAPI generates from it."""

import hashlib
import itertools
import json
from typing import Annotated, Literal

from fastapi import Depends, FastAPI, Form, HTTPException, Query, UploadFile
from fastapi.responses import StreamingResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, Field

app = FastAPI(title="Shop")
items = {}
ids = itertools.count(1)


class NewItem(BaseModel):
    name: str
    price: float = Field(gt=0)
    code: str | None = None
    stock: int | None = None
    on_sale: bool = True
    size: Literal["small", "large"] | None = None
    tags: list[str] = []


class Item(NewItem):
    id: int


class ItemChange(BaseModel):
    code: str | None = None
    stock: int | None = None
    on_sale: bool | None = None


@app.post("/items/", status_code=201)
def create_item(item: NewItem) -> Item:
    created = Item(id=next(ids), **item.model_dump())
    items[created.id] = created
    return created


@app.get("/items/")
def list_items(tag: Annotated[list[str] | None, Query()] = None, skip: int = 0, limit: int = 10) -> list[Item]:
    return [item for item in items.values() if set(tag or []) <= set(item.tags)][skip : skip + limit]


@app.get("/items/{item_id}")
def read_item(item_id: int) -> Item:
    if item_id not in items:
        raise HTTPException(404, "No such item")
    return items[item_id]


@app.patch("/items/{item_id}")
def update_item(item_id: int, change: ItemChange) -> Item:
    items[item_id] = read_item(item_id).model_copy(update=change.model_dump(exclude_unset=True))
    return items[item_id]


@app.delete("/items/{item_id}", status_code=204)
def delete_item(item_id: int):
    del items[read_item(item_id).id]


@app.post("/photos/")
def create_photo(photo: UploadFile, caption: Annotated[str, Form()]):
    return {"name": photo.filename, "caption": caption, "sha256": hashlib.sha256(photo.file.read()).hexdigest()}


@app.post("/reviews/")
def create_review(text: Annotated[str, Form()], stars: Annotated[int, Form()]):
    return {"text": text, "stars": stars}


@app.get("/events/")
def list_events():
    return StreamingResponse((f"data: {json.dumps({'n': n})}\n\n" for n in range(3)), media_type="text/event-stream")


@app.get("/account")
def read_account(credentials: Annotated[HTTPAuthorizationCredentials, Depends(HTTPBearer())]):
    return {"token_sha256": hashlib.sha256(credentials.credentials.encode()).hexdigest()}


class Count(BaseModel):
    state: str = "counting"
    polls_left: int


counts: list[Count] = []


@app.post("/stocktakes/", status_code=202)
def create_stocktake(polls: int) -> dict[str, int]:
    counts.append(Count(polls_left=polls))
    return {"ticket": len(counts) - 1}


@app.get("/tasks/{ticket}")
def read_task(ticket: int) -> Count:
    count = counts[ticket]
    count.polls_left -= 1
    count.state = "counting" if count.polls_left > 0 else "done"
    return count
