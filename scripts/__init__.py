"""These scripts serve the project's developers. Run each from the checkout, as `python -m scripts.FOLDER.NAME`."""
