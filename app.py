"""Navigation and theme.

Whatever needs pandas or scikit-learn is imported in a function. So the server can send the browser
its scripts at once, while it loads those libraries.
"""

import streamlit as st

from geomodels.paths import ASSETS
from geomodels.ui.common import presence, turnstile
from geomodels.ui.server import lifespan

PAGES = {
    "": [
        ("predict", "Predict", "tune"),
        ("curves", "Curves", "show_chart"),
        ("design", "Design", "science"),
    ],
    "Your lab": [
        ("data", "Data", "table"),
        ("materials", "Materials", "inventory_2"),
        ("trials", "Trials", "event_note"),
    ],
    "Models": [
        ("gasvr", "GA-SVR", "genetics"),
        ("cnn", "CNN", "neurology"),
        ("equation", "Equation", "function"),
        ("compare", "Compare", "leaderboard"),
    ],
    "More": [
        ("papers", "Papers", "article"),
        ("learn", "Learn", "school"),
        ("saved", "Saved work", "folder"),
        ("classroom", "Classroom", "qr_code"),
    ],
}
OF_THE_DATASET = ("Predict", "Curves", "Design", "Data", "GA-SVR", "CNN", "Equation", "Compare")


def main() -> None:
    lifespan.wait_until_started()
    with turnstile.admitted():
        presence.note_new_run()
        show_page()


def show_page() -> None:
    from geomodels.ui import classroom, warm_up
    from geomodels.ui.common import private_link, recovery_notice, shell

    st.set_page_config(page_icon=str(ASSETS / "icon.svg"), layout="wide", initial_sidebar_state=220)
    st.logo(str(ASSETS / "logo.svg"), icon_image=str(ASSETS / "icon.svg"), size="large")
    for sheet in ("style.css", "mixer.css"):
        st.html(ASSETS / sheet)
    sections = {
        section: [
            st.Page(f"pages/{name}.py", title=title, icon=f":material/{icon}:")
            for name, title, icon in pages
            if name != "classroom" or classroom.is_lecturer()
        ]
        for section, pages in PAGES.items()
    }
    page = st.navigation(sections, expanded=True)
    shell.shut_dialog_of_another(page.title)
    shell.show_active()
    with st.container():
        shell.show_if_simulated(page.title in OF_THE_DATASET)
        private_link.show(page.title)
        classroom.show_offer()
    with recovery_notice.shown():
        page.run()
    warm_up.start()


def on_error(error: Exception) -> bool:
    from geomodels.ui.common import shell

    return shell.on_error(error)


app = st.App(
    main,
    lifespan=lifespan.lifespan,
    routes=lifespan.routes(),
    middleware=lifespan.middleware(),
    on_script_error=on_error,
)
