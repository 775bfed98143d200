"""The vocabulary's pages. Any word may follow `/words/`, so the rest lie under `/vocabulary`."""

from fastapi import APIRouter

from app.web.words import index, preparing, rules, stop_words, word

router = APIRouter()
for pages in (index, preparing, rules, stop_words, word):
    router.include_router(pages.router)
