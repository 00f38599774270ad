import pytest


@pytest.fixture
def bot_file(tmp_path):
    def write(source, name="my bot.py"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(source, encoding="utf-8-sig")
        return str(path)

    return write
