"""The pages: one module or package a noun, with no domain logic."""
