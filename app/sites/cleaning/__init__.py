"""From the text that was found on a page to the text that is modelled."""
