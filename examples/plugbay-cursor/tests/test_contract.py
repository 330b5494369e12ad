import plugbay_cursor

from plugbay.testing import FormatContract


class TestCursor(FormatContract):
    format = plugbay_cursor
    manifest = '{"name": "sample", "version": "1.0.0", "skills": "./skills"}'
