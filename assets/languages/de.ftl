### The interface, in German. It is model-translated, and no native speaker has reviewed it.

## The language itself

language-name = Deutsch
language-decimal-point = ,

## The menu's titles

title-game = Skerry
title-paused = Pause
title-fell = Gefallen
title-won = Gut gewacht
title-lost = Das Feuer bleibt dunkel
title-watch-over = Wache vorbei
title-your-way = Dein Weg
title-gunners = Kanoniere
title-scores = Punkte
title-levels = Orte
title-saves = Spielstände
title-save = Speichern
title-load = Laden
title-welcome = Willkommen
title-height = Deine Größe
title-hand = Deine Hand
title-help = Hilfen
title-comfort = Komfort
title-controls = Steuerung

## The menu's text

page-opening = Das Leuchtfeuer ist dunkel, und die Nachtfähre kommt.
page-rest =
    Ein paar Minuten Ruhe helfen.
    Das Spiel wartet.
page-astray =
    Du stehst außerhalb.
    Tritt zurück, um wieder zu sehen.
page-lives-left = Verbleibende Leben: { $lives }
page-behind-you = Geschafft: { $level }.
page-struck-down = Der { $enemy } hat dich niedergestreckt.
page-drowned = Die See hat dich geholt.
page-hazard =
    Du standest in der Gefahr.
    Meide gestrichelte Linien.
page-reckoning =
    Das Feuer brennt, die Fähre ist sicher.
    Zeit { $time }   Punkte { $score }
    Echos { $echoes }/{ $all_echoes }   Logbücher { $logs }/{ $all_logs }
page-any-means =
    Mit allen Mitteln. Es geht auch
    ungesehen, ohne zu fallen
    oder ohne Leuchtkugel.
page-no-flare = Keine Leuchtkugel verschossen
page-never-fell = Nie gefallen
page-unseen = Ungesehen in { $some } von { $all } Kapiteln
page-ways-of-felling = Auf { $ways } Arten besiegt
page-standing =
    { $score } Punkte, in Welle { $wave }
    { $verdict }
    Startwert { $seed }
page-best = Dein Rekord ({ $difficulty }): { $score }
page-best-yet = Neuer Rekord ({ $difficulty })
page-gunners =
    Freunde am Bildschirm feuern Schaum.
    Er bremst, verletzt aber nicht.
page-slow-anyone = Sie können jeden bremsen, auch dich.
page-slow-enemies = Sie können nur Gegner bremsen.
page-hosting =
    { $command }
    Code { $code }
page-gunner-score = { $name }: { $helped } für, { $hindered } gegen dich
page-nobody = Noch ist niemand beigetreten.
page-levels =
    Jeder beginnt neu, ohne Punkte.
    Deine Geschichte bleibt, wie sie ist.
page-saves = Das Spiel speichert von selbst.
page-slots = Was ein Platz enthielt, bleibt ladbar.
page-load = Auch dieses Spiel bleibt erhalten.
page-posture = Zeige auf eine Antwort und drücke den Abzug. Wie spielst du?
page-height = Steh oder sitz so, wie du spielen willst, und schau geradeaus.
page-hand = Welche Hand soll die Pistole halten?
page-help = Hilft dir etwas davon? Geräuschtexte fassen Geräusche in Worte.
page-comfort =
    Ist VR neu für dich, wähle „Sanft“.
    Alles lässt sich später ändern.
page-dial-wheel =
    Wähle mit dem Mausrad,
    und antworte mit einem Klick.
page-dial-wrist =
    Schau aufs Handgelenk. Wähle mit
    dem Stick, antworte mit dem Abzug.

    Mit der Menütaste kannst du
    zurückgehen oder aufhören.
page-replay =
    { $now } von { $whole }, mit { $speed }×.
    Stick nach vorn: zur Spielfigur.
    Die Menütaste blendet dies aus.

## Buttons

button-begin = Beginnen
button-tutorial = Mit der Einführung beginnen
button-continue = Weiter: { $progress }
button-your-story = Geschichte: { $progress }
button-resume = Weiterspielen
button-gentler = Sanfter bewegen
button-skip-tutorial = Einführung überspringen
button-skip-scene = Szene überspringen
button-carry-on = Weitermachen
button-your-way = Dein Weg und der Abspann
button-credits = Abspann
button-play-again = Noch einmal spielen
button-try-again = Noch einmal versuchen
button-watch = Nachtwache halten
button-another-watch = Noch eine Wache
button-settings = Einstellungen
button-saves = Spielstände und Orte
button-gunners = Hafenkanoniere
button-fitting = Finde deine Fortbewegung
button-quit = Beenden
button-back = Zurück
button-more = Mehr
button-enemies-only = Sie dürfen nur Gegner bremsen
button-slow-me = Sie dürfen auch mich bremsen
button-keep-to-enemies = Auf Gegner beschränken
button-take-post = Diesem PC den Posten nehmen
button-give-post = Diesem PC den Posten geben
button-host = Im Netzwerk freigeben
button-stop-hosting = Freigabe beenden
button-scores = Punkte
button-send-away = Fortschicken
button-save-in-slot = Auf einem Platz speichern
button-load = Laden
button-mark = Diesen Moment markieren
button-levels = Orte
button-restart = Diesen Ort neu beginnen
button-save = { $name }: { $progress }
button-standing = Im Stehen
button-seated = Im Sitzen
button-measure = Meine Größe messen
button-measure-now = Meine Größe jetzt messen
button-right = Die rechte
button-left = Die linke
button-go-on = Weiter
button-setting = { $setting }: { $value }
button-gentle = Sanft: Teleport
button-moderate = Mittel: Spurt
button-intense = Intensiv: frei gehen und drehen
button-more-keys = Weitere Tasten ({ $number } von { $all })
button-restore-keys = Tasten zurücksetzen
button-play = Abspielen oder anhalten
button-rewind = 10 s zurück
button-next-mark = Zu Marke, Szene oder Treffer
button-speed = Tempo ändern
button-take-over = Hier übernehmen

## Saves

slot-anchor = Anker
slot-bell = Boje
slot-compass = Kompass
slot-davit = Davit
save-empty = leer
save-broken = nicht lesbar
save-progress = { $level }, { $minutes } Min.
save-minutes-ago = vor { $minutes } Min.
save-hours-ago = vor { $hours } Std.
save-days-ago = vor { $days } Tagen

## The settings' tabs. A monitor has room for about six letters on each of its own.

tab-move = Gehen
tab-turn = Drehen
tab-body = Körper
tab-hands = Hände
tab-buttons = Tasten
tab-fit = Haltung
tab-reach = Gürtel
tab-sight = Sicht
tab-sound = Ton
tab-hearing = Hören
tab-game = Spiel
tab-display = Anzeige
tab-look = Blick
tab-keys = Tasten

## Settings

setting-preset = Vorgabe
setting-locomotion = Fortbewegung
setting-walk-towards = Gehrichtung
setting-walk-speed = Gehen, m/s
setting-run-speed = Rennen, m/s
setting-ramp-seconds = Anlauf, s
setting-turn = Drehen
setting-snap-degrees = Stufe, Grad
setting-turn-speed = Drehen, Grad/s
setting-teleport-facing = Teleport dreht
setting-smooth-teleport = Auch Teleport
setting-posture = Haltung
setting-standing-eyes = Augen stehend, m
setting-seated-eyes = Augen sitzend, m
setting-crouch = Ducken
setting-handedness = Haupthand
setting-controllers = Controller
setting-grip = Greifen
setting-reload = Nachladen
setting-haptics = Vibration
setting-dead-zone = Stick-Totzone
setting-hold-pitch = Neigen, Grad
setting-hold-yaw = Eindrehen, Grad
setting-hold-roll = Rollen, Grad
setting-hold-forward = Nach vorn, cm
setting-hold-up = Nach oben, cm
setting-hold-inward = Nach innen, cm
setting-vignette = Vignette
setting-floor-grid = Bodenraster
setting-brightness = Helligkeit
setting-text-size = Schriftgröße
setting-flashing = Blitzen
setting-volume = Lautstärke
setting-effects-volume = Effekte
setting-voices-volume = Stimmen
setting-ambience-volume = Umgebung
setting-music-volume = Musik
setting-speakers = Lautsprecher
setting-mono = Mono
setting-subtitles = Untertitel
setting-captions = Geräuschtexte
setting-difficulty = Schwierigkeit
setting-wind-up-stretch = Ausholen, Faktor
setting-wrist-page = Uhr zeigt
setting-refresh-rate = Bildrate, Hz
setting-quality = Qualität
setting-render-scale = Auflösung
setting-submit-depth = Tiefe senden
setting-foveation = Foveation
setting-mirror = Fenster zeigt
setting-field-of-view = Sichtfeld
setting-look-sensitivity = Empfindlichkeit
setting-invert-look = Blick umkehren
setting-full-screen = Vollbild
setting-one-handed = Einhändig spielen
setting-language = Sprache
setting-high-contrast = Hoher Kontrast
setting-fire-button = Feuern, wählen
setting-grab-button = Greifen
setting-run-button = Rennen
setting-menu-button = Menü
setting-swap-sticks = Sticks tauschen
setting-belt-up = Gürtel höher, cm
setting-belt-forward = Gürtel vor, cm
setting-shoulders-forward = Schultern vor, cm
setting-wrist-turn = Uhr drehen, Grad

## Their values

value-off = aus
value-on = an
value-gentle = sanft
value-moderate = mittel
value-intense = intensiv
value-teleport = Teleport
value-dash = Spurt
value-smooth = fließend
value-head = Kopf
value-hand = Hand
value-snap = in Stufen
value-about-face = Kehrt
value-real = echt
value-button = Taste
value-standing = stehend
value-seated = sitzend
value-left = links
value-right = rechts
value-both = beide
value-one = einer
value-hold = halten
value-toggle = schalten
value-automatic = Automatik
value-full = voll
value-limited = gedämpft
value-story = Erzählung
value-normal = normal
value-hard = schwer
value-eye = Auge
value-chase = Verfolger
value-scenes = Szenen
value-gunner = Kanonier
value-low = schwach
value-high = stark
value-runtime = Vorgabe
value-system = System
value-trigger = Abzug
value-grip = Griff
value-stick = Stick
value-menu = Menü
value-face = A oder X

## What a key can do

action-forward = Vorwärts
action-left = Links
action-back = Rückwärts
action-right = Rechts
action-run = Rennen
action-crouch = Ducken
action-teleport = Teleport
action-fire = Feuern, Hieb
action-reload = Nachladen
action-use = Benutzen
action-grab = Greifen
action-throw = Werfen
action-pass = Handwechsel
action-stow = Schultern
action-pistol = Pistole
action-hook = Bootshaken
action-lantern = Laterne
action-shutter = Blende
action-guard = Parieren
action-wrist = Uhr ablesen
action-menu = Menü
action-turnleft = Links drehen
action-turnright = Rechts drehen
action-help = Steuerung
action-mark = Fehler melden
action-simulator = Simulator

## Keys. Any other is `key-` and its English name, in lower case and with hyphens.

key-awaited = Drücken…
key-none = keine Taste
key-stick = Stick
key-left-click = Linksklick
key-right-click = Rechtsklick
key-middle-click = Mittelklick
key-space = Leertaste
key-shift = Umschalt
key-controlleft = Strg
key-esc = Esc
key-tab = Tab
key-enter = Eingabe
key-up = Hoch
key-down = Runter
key-left = Links
key-right = Rechts
key-start = Start
key-select = Select

## A controller's inputs, as OpenXR's paths name them

side-left = links
side-right = rechts
input-on-side = { $input } { $side }
input-either = { $one } oder { $other }
input-button = Taste
input-stick = Stick
input-thumbstick = Stick
input-trackpad = Trackpad
input-trigger = Abzug
input-squeeze = Griff
input-menu = Menütaste
input-select = Auswahltaste
input-system = Systemtaste
input-primary = erste Taste
input-secondary = zweite Taste

## The card of controls: what there is to do, and how. The game gives each `how-` its capital.

control-walk = Gehen
control-run = Rennen
control-teleport = Teleport
control-turn = Drehen
control-crouch = Ducken
control-grab = Greifen
control-throw = Werfen
control-fire = Feuern
control-fire-pick = Feuer, Wahl
control-use-pick = Benutzen
control-use-fetch = Benutzen
control-reload = Nachladen
control-tools = Werkzeug
control-hook = Haken
control-parry = Parieren
control-shutter = Blende
control-objective = Ziel
control-wrist = Uhr
control-menu = Menü
control-card = Diese Karte
how-hold = { $key } halten
how-left-stick = Stick links
how-walk-press = { $stick }. Drücken rennt
how-walk-run = { $stick }. { $button } rennt
how-stick-forward = { $stick } nach vorn
how-stick-sideways = { $stick } zur Seite
how-stick-back = { $stick } zurück
how-pad-forward = { $stick } vorn drücken
how-pad-sideways = { $stick } seitlich drücken
how-pad-back = { $stick } hinten drücken
how-teleport = { $push }, zielen, loslassen
how-reload = Pistole zum Gürtel
how-grab = { $button }. Von fern mit einem Ruck
how-use = { $button }, mit leerer Hand zeigend
how-hook = Über der Schulter { $side }
how-wrist = Hinschauen
how-menu = { $button }, oder die Uhr antippen
how-tap = Die Uhr antippen
how-bare-walk = Mit zwei Fingern { $side } zeigen
how-bare-teleport = Mit zwei Fingern { $side } zielen, krümmen
how-bare-turn = Mit zwei Fingern { $side } zeigen, Hand rollen
how-bare-grab = Faust ballen
how-bare-fire = Zeigefinger strecken und krümmen
how-bare-use = Mit leerer Hand zeigen, kneifen
how-bare-menu = Die Uhr ansehen und antippen

## Under the crosshair, on a monitor

use-hint = { $key }: { $verb }
use-take = Nehmen
use-fit = Einsetzen
use-open = Öffnen
use-shut = Schließen
use-climb = Klettern
use-wind = Kurbeln
use-pull = Ziehen
use-press = Drücken

## The way back, from inside a wall

way-forward = Tritt vor
way-back = Tritt zurück
way-left = Nach links
way-right = Nach rechts

## The tutorial

step-move = Bewegen
step-turn = Drehen
step-glance = Ablesen
step-grab = Greifen
step-pull = Heranholen
step-fire = Feuern
step-reload = Nachladen
step-parry = Parieren
step-shutter = Blende
step-door = Tür
step-leave = Aufbruch
lesson-count = { $number } von { $all }. Überspringen: im Menü.
lesson-leave = Du bist bereit. Geh den Steg hinaus. Warmes Licht weist immer den Weg.
lesson-press = drücke { $button }
lesson-squeeze = drücke { $button }
lesson-free-hand = Stecke erst die Pistole weg.
lesson-walk = Zum Gehen: { $stick } bewegen.
lesson-teleport = { $stick } nach vorn, auf den Boden zielen und loslassen.
lesson-teleport-button = { $button } halten, auf den Boden zielen und loslassen.
lesson-turn = { $stick } zur Seite bewegen.
lesson-turn-body = Dreh dich mit dem Körper ganz um.
lesson-glance = Schau auf die Uhr am Handgelenk { $side }.
lesson-grab = Fass nach der leuchtenden Flasche und { $take }.
lesson-pull = Zeige mit leerer Hand auf den leuchtenden Schwimmer und { $take }.
lesson-pull-flick = Zeige mit leerer Hand auf den leuchtenden Schwimmer, { $take } und zieh mit einem Ruck.
lesson-fire = Ziele mit der Pistole auf die leuchtende Dose und drücke { $button }.
lesson-reload = Führe die Pistole nach einem Schuss zur Tasche am Gürtel.
lesson-parry = Fass über die Schulter { $side } und { $take }. Schlägt der Wächter zu, heb den Haken quer.
lesson-shutter = Halte die Laterne oder eine leere Hand daran und drücke { $button }.
lesson-door = Stoß die rote Tür auf, oder zeige mit leerer Hand darauf und drücke { $button }.
lesson-bare-walk = Zeige zum Gehen mit zwei Fingern der Hand { $side }.
lesson-bare-teleport = Zeige mit zwei Fingern der Hand { $side } auf den Boden und krümme sie dann.
lesson-bare-turn = Zeige mit zwei Fingern der Hand { $side } und rolle das Handgelenk.
lesson-bare-grab = Fass nach der leuchtenden Flasche und balle die Faust.
lesson-bare-pull = Zeige mit offener Hand auf den leuchtenden Schwimmer und kneife.
lesson-bare-fire = Ziele auf die leuchtende Dose. Strecke den Zeigefinger und krümme ihn.
lesson-bare-parry = Balle die Faust über der Schulter { $side }. Schlägt der Wächter zu, heb den Haken quer.
lesson-bare-shutter = Kneife mit leerer Hand an der Laterne.
lesson-bare-door = Stoß die rote Tür auf, oder zeige darauf und kneife.
lesson-gamepad-walk = Bewege zum Gehen den linken Stick.
lesson-gamepad-turn = Bewege den rechten Stick und schau hinter dich.
lesson-mouse-turn = Bewege die Maus und schau hinter dich.
lesson-key-teleport = Halte { $key } zum Zielen und lass los.
lesson-key-walk = Geh mit { $keys }.
lesson-key-glance = Halte { $key }, um die Uhr abzulesen.
lesson-key-grab = Geh zur leuchtenden Flasche und halte { $key }.
lesson-key-pull = Schau auf den leuchtenden Schwimmer und drücke { $key }.
lesson-key-fire = { $draw } zieht die Pistole. Schieß mit { $key } auf die leuchtende Dose.
lesson-key-reload = Drücke nach einem Schuss { $key }.
lesson-key-parry = { $draw } nimmt den Bootshaken. Geh zum Wächter und halte { $key }, wenn er zuschlägt.
lesson-key-shutter = { $key } bedient die Blende der Laterne.
lesson-key-door = Geh zur roten Tür und drücke { $key }.

## The wrist's gauges

gauge-flares = Kugeln { $loaded }+{ $spare }
gauge-lives = Leben { $lives }
gauge-score = Punkte { $score }
gauge-enemies = Automaten { $count }
gauge-hunted = Gejagt
gauge-dark = ● Dunkel
gauge-dim = ◐ Trüb
gauge-lit = ○ Hell
gauge-code = Code { $code }
gauge-no-gunners = Keine Kanoniere zugelassen
gauge-sides = Für dich : dagegen
gauge-frame-times =
    CPU { $cpu } von { $cpu_budget } ms
    GPU { $gpu } von { $gpu_budget } ms
    Bilder { $served }  Stufe { $level }
gauge-your-answer = Deine Antwort

## Notices, on the wrist

notice-checkpoint = Kontrollpunkt erreicht
notice-marked = Dieser Moment ist markiert
notice-returned = Was du ließest, liegt wieder am Platz
notice-key-returned = Der Schlüssel ist an deiner Schulter
notice-locked = Verschlossen. Such den Schlüssel
notice-key-not-in = Schlüssel ins Schloss und umdrehen
notice-needs-hook = Dafür braucht es den Bootshaken
notice-bolted = Zu, solange sie jagen. Flieh oder kämpf
notice-not-yet = Das rührt sich noch nicht
notice-no-flares = Keine Kugeln. Nimm den Haken vom Rücken
notice-reload = Nachladen: Pistole zur Gürteltasche
notice-reload-key = Nachladen mit { $key }
notice-controller-lost = Der andere Controller ist nicht zu sehen
notice-foamed = Von Schaum gebremst
notice-gentler = Im Menü: sanfter bewegen oder rasten
notice-break = Pausiere, wenn du rasten magst
notice-no-sound = Kein Ton. Versuche Geräuschtexte.
notice-code = Code für Kanoniere: { $code }
notice-joined = { $name } ist dabei
notice-left = { $name } ist gegangen
notice-cannot-host = Keine Freigabe. Siehe Protokoll
notice-stand-ready = Sei bereit. Vielfalt bringt mehr Punkte
notice-wave = Welle { $wave }. { $score } Punkte, Vielfalt ×{ $variety }
notice-wave-goal = Welle { $wave }: { $goal }
notice-wave-over = Welle { $wave } abgewehrt. { $score } Punkte
notice-loaded = Geladen
notice-taken-over = Du hast die Steuerung
notice-saved-as = Gespeichert als { $name }
notice-unsaved = Speichert nicht. Ist die Platte voll?
notice-not-saved = Nicht gespeichert. Ist die Platte voll?
notice-settings-unsaved = Einstellungen nicht gespeichert
notice-newer-save = Das stammt aus einem neueren Skerry
notice-cannot-open = Nicht zu öffnen. Siehe Protokoll
notice-damaged = Beschädigt: etwa { $seconds } s Spiel fehlen
notice-cut-off = Abgebrochen: alles nach { $time } fehlt
notice-from-checkpoint = Der Ort ist geändert. Weiter ab Kontrollpunkt
notice-from-start = Der Ort ist geändert. Weiter ab seinem Anfang
notice-from-next-chapter = Die Geschichte ist geändert. Weiter im nächsten Kapitel
notice-reloaded = Neu geladen
notice-faulty-edit = Fehlerhafte Änderung. Siehe Protokoll
notice-broken-level = Ein Mod-Ort ist defekt. Siehe Protokoll
notice-mod-left-out = Die Mod { $name } wird ausgelassen.
notice-mod-misplaced = Die Mod { $name } liegt im falschen Ordner.
notice-settings-unread = settings.toml ist nicht lesbar.
notice-settings-fault = settings.toml: Fehler in Zeile { $line }.
notice-log-why = Das Protokoll sagt, warum.
notice-log-more = Mehr steht im Protokoll.
notice-no-refresh-rate = Diese Bildrate bietet das Headset nicht
notice-no-picture = Dieses Bild kann das Headset nicht zeigen
notice-keep-up = Bleib beim Licht
notice-course-loading = Die Strecke lädt noch
notice-no-fitting = Keine Anprobe. Siehe Protokoll

## The boathouse's slates

slate-chapters = Kapitel { $some } von { $all }
slate-feats = Taten { $some } von { $all }
slate-echoes = Echos { $some } von { $all }
slate-logs = Logbücher { $some } von { $all }
slate-best =
    Rekord { $score }
    Welle { $wave }, { $difficulty }
slate-no-watch =
    Noch keine.
    Siehe Orte

## Trials, the fitting and replays

heading-replay = Aufzeichnung
heading-trial = Ein Versuch
heading-fitting = Eine Anprobe
heading-instructions = Was zu tun ist
heading-page = { $title }, { $number } von { $all }
heading-question = Eine Frage
heading-item = { $number } von { $all }
heading-part = Teil { $number } von { $all }
heading-practice = Übung
heading-stand = Stillhalten
heading-first-look = Erster Blick
heading-second-look = Zweiter Blick
heading-which = Welcher?
heading-rest = Ruhepause
heading-paused = Pause
heading-stop = Aufhören?
heading-stopped = Abgebrochen
heading-keep = Welche behältst du?
heading-best = Deine beste Wahl
heading-thanks = Vielen Dank
trial-fitting =
    Probiere fünf Arten der Bewegung, die sanfteste zuerst. Bewerte jede und behalte, was dir liegt.

    Es dauert etwa { $minutes } Min. und endet früher, wenn dir übel wird.
trial-follow =
    Folge dem Licht.
    Die Karte zeigt die Steuerung.
trial-practice = Das zählt nicht.
trial-way = Art { $number } von { $all }.
trial-stand =
    Halte die Füße still, die Arme unten,
    und schau { $seconds } s lang auf das Licht.
trial-look =
    Dreh den Kopf hin und her und achte
    darauf, wie ruhig die Welt steht.
trial-which =
    Wann hing die Welt mehr nach?
    Wenn du es nicht weißt, rate.
trial-rest =
    Du darfst das Headset abnehmen.
    In { $seconds } s kann es weitergehen.
trial-may-stop = Du darfst jederzeit aufhören.
trial-held = Die Versuchsleitung hat pausiert.
trial-no-reason =
    Du musst keinen Grund nennen.
    Danach geht es nicht mehr weiter.
trial-stopped = Nimm das Headset ab, wenn dir unwohl ist. Deine Antworten bleiben erhalten.
trial-fitting-stopped =
    Deine Einstellungen sind wie zuvor.
    Ein paar Minuten Ruhe helfen.
trial-best-first = Was dir am besten gefiel, steht oben.
trial-keep =
    Die am besten bewerteten
    Einstellungen fürs Spiel behalten?
trial-done =
    Fahre erst Auto oder Rad,
    wenn du dich wohlfühlst.
button-next = Weiter
button-agree = Ich willige in die Teilnahme ein
button-decline = Nein, danke
button-not-now = Jetzt nicht
button-go-back = Zurück
button-enough = Das reicht
button-stop-trial = Den Versuch abbrechen
button-really-stop = Ja, aufhören
button-do-not-stop = Nein, weitermachen
button-change-rating = Meine letzte Bewertung ändern
button-wrong-rating = Ich habe falsch bewertet
button-closing-questions = Abschlussfragen beantworten
button-first = Beim ersten Blick
button-second = Beim zweiten Blick
button-keep = Behalten
button-keep-mine = Meine so lassen
button-finish = Fertig

## The window, while there is no headset

window-waiting = Warte auf dein Headset
window-plug-in =
    Schließe es an oder verbinde es, und setze es auf.
    Skerry startet dann von selbst.
window-desktop = Am Bildschirm spielen (Eingabe)
window-quit = Beenden (Escape)
window-runtime = Deine OpenXR-Laufzeit ist { $name }.
window-headset-gone = Das Headset ist nicht verbunden
window-paused = Das Spiel pausiert und geht weiter, sobald das Headset zurück ist.

## A harbour gunner's screen

gunner-keeper = Wärter
gunner-ready = Bereit
gunner-reloading = Lädt nach: { $seconds } s
gunner-blocked = Etwas ist im Weg
gunner-too-close = Zu nah am Mörser
gunner-too-far = Außer Reichweite
gunner-unwelcome = Wer spielt, kann dich im Menü unter „Hafenkanoniere“ zulassen
gunner-stopped = Das Spiel ruht
gunner-rejoining = Die Verbindung ist abgerissen. Neuer Versuch…
gunner-enemies-only = Schaum bremst nur die Automaten
gunner-anyone = Schaum bremst die Automaten und den Wärter
gunner-score = { $name }: { $helped } für den Wärter, { $hindered } für die Automaten
gunner-help = Maus oder { $steering } zielt  ·  { $fire } feuert  ·  { $find } findet den Wärter  ·  Rad zoomt  ·  { $mouse }
gunner-take-mouse = Ein Klick fängt die Maus
gunner-free-mouse = { $key } gibt die Maus frei
