"""Reading a page again as a person says that it lies: turned, cropped, or with other lines."""
