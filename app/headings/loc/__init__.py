"""Looking headings up at the Library of Congress's id.loc.gov."""
