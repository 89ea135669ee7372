"""From a photo to the dots and lines on it. Knows no rules."""
