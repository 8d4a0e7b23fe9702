"""A FastAPI application with the password flow, mounted under a prefix. Its tokens last for a second."""

import secrets
import time
from typing import Annotated

from fastapi import Depends, FastAPI, HTTPException
from fastapi.security import OAuth2PasswordBearer, OAuth2PasswordRequestForm

api = FastAPI(title="Accounts")
expiries: dict[str, float] = {}


@api.post("/token")
def log_in(form: Annotated[OAuth2PasswordRequestForm, Depends()]) -> dict[str, str]:
    if (form.username, form.password) != ("alice", "open: sesame"):
        raise HTTPException(401, "Incorrect username or password")
    token = secrets.token_hex()
    expiries[token] = time.monotonic() + 1
    return {"access_token": token, "token_type": "bearer"}


@api.get("/me")
def read_me(token: Annotated[str, Depends(OAuth2PasswordBearer("token"))]) -> dict[str, str]:
    if expiries.get(token, 0) < time.monotonic():
        raise HTTPException(401, "Expired")
    return {"name": "alice"}


app = FastAPI()
app.mount("/api/v1", api)
