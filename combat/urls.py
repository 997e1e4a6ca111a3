from django.urls import path

from combat.views import bestiary, campaign, characters, docs, home, join, notices, pictures, rulebook, table

urlpatterns = [
    path("", home.home, name="home"),
    path("demo/<slug:ruleset>/", home.demo, name="demo"),
    path("join/<slug:invitation>/", join.join, name="join"),
    path("t/<slug:key>/", table.page, name="table"),
    path("t/<slug:key>/order", table.order, name="order"),
    path("t/<slug:key>/dashboard/", table.dashboard, name="dashboard"),
    path("t/<slug:key>/poll", table.poll, name="poll"),
    path("t/<slug:key>/earlier", table.earlier, name="earlier"),
    path("t/<slug:key>/campaign/", campaign.campaign, name="campaign"),
    path("t/<slug:key>/characters/", characters.characters, name="characters"),
    path("t/<slug:key>/characters/new/", characters.character, name="new_character"),
    path("t/<slug:key>/characters/<slug:who>/", characters.character, name="character"),
    path("t/<slug:key>/bestiary/", bestiary.bestiary, name="bestiary"),
    path("t/<slug:key>/bestiary/new/", bestiary.beast, name="new_beast"),
    path("t/<slug:key>/bestiary/<slug:which>/", bestiary.beast, name="beast"),
    path("t/<slug:key>/rulebook/", rulebook.rulebook, name="rulebook"),
    path("t/<slug:key>/rulebook/<slug:kind>/new/", rulebook.entry, name="new_lore"),
    path("t/<slug:key>/rulebook/<slug:kind>/<int:number>/", rulebook.entry, name="lore"),
    path("t/<slug:key>/notices/", notices.notices, name="notices"),
    path("mail/confirm/<slug:secret>/", notices.confirm_mail, name="confirm_mail"),
    path("mail/stop/<slug:secret>/", notices.stop_mail, name="stop_mail"),
    path("pictures/<slug:key>.webp", pictures.picture, name="picture"),
    path("docs/", docs.page, name="manual"),
    path("docs/images/<slug:name>.png", docs.image),
    path("docs/<slug:name>/", docs.page, name="docs"),
]
