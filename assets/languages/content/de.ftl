### The content, in German. It is model-translated, and no native speaker has reviewed it.
### Each comment is the English that its message was translated from.

# The Boathouse
level-boathouse = Das Bootshaus

# Open the door and step onto the jetty
objective-boathouse-1 = Öffne die Tür und tritt auf den Steg

# It is the red door, under the window
hint-boathouse-1 = Es ist die rote Tür unter dem Fenster

# Blue sparks?
# Open your lantern
# and I will show you
sign-boathouse-1 =
    Blaue Funken?
    Öffne die Laterne,
    dann zeige ich es dir

# BOATHOUSE
sign-boathouse-2 = BOOTSHAUS

# LANTERN SHUTTERED
# The Watchmen see
# half as far
sign-boathouse-3 =
    BLENDE ZU
    Die Wächter sehen
    nur halb so weit

# LANTERN OPEN
# It wakes the echoes
# that I left for you
sign-boathouse-4 =
    BLENDE AUF
    Das weckt die Echos,
    die ich dir daließ

# KITTIWAKE
# Night ferry
# Due at high water
sign-boathouse-5 =
    KITTIWAKE
    Nachtfähre
    Kommt bei Hochwasser

# THE STORY
sign-boathouse-6 = GESCHICHTE

# FOUND
sign-boathouse-7 = FUNDE

# NIGHT WATCH
sign-boathouse-8 = NACHTWACHE

# SPARRING
# Draw your hook
# and he will oblige
sign-boathouse-9 =
    ÜBUNGSKAMPF
    Zieh den Haken,
    und er tritt an

# TO THE LANDING
sign-boathouse-10 = ZUM ANLEGER

# Relief: the tea is in
# the top drawer. The
# biscuits were.
note-boathouse-note-p47 =
    Ablösung: Tee ist in der
    obersten Lade. Die Kekse
    waren es auch.

# Third letter posted.
# If he loses this one
# I shall row it over.
note-boathouse-note-p56 =
    Dritter Brief ist fort.
    Verlegt er auch den,
    rudere ich ihn hin.

# To the next keeper:
# you stop hearing the
# sea. Then you miss it.
note-boathouse-note-p58 =
    An den nächsten Wärter:
    Man überhört die See
    bald. Dann fehlt sie.

# U: you are running
# into danger. Keep it
# where it comes to hand
note-boathouse-note-p69 =
    U: Sie laufen in Gefahr.
    Immer griffbereit
    aufbewahren

# For the mail boat's
# children. And for me,
# in February.
note-boathouse-note-p72 =
    Für die Postbootkinder.
    Und für mich,
    im Februar.

# Best score: all six.
# Witnessed by a tern.
# Harbour disputes it.
note-boathouse-note-p80 =
    Rekord: alle sechs.
    Zeugin: Seeschwalbe.
    Hafenamt bestreitet es.

# Whoever has my good
# spanner: there is only
# me here. Think.
note-boathouse-note-p98 =
    Wer meine gute Zange hat:
    Hier bin nur ich.
    Denk nach.

# The Course
level-course = Der Parcours

# The Landing
level-landing = Der Anleger

# Pull the key from the dozing sentry
objective-landing-1 = Zieh dem dösenden Posten den Schlüssel ab

# Reach for its back with an empty hand
hint-landing-1 = Greif mit leerer Hand an seinen Rücken

# Hook open the high locker on the east quay
objective-landing-2 = Hak den hohen Spind am Ostkai auf

# Throw a bottle to draw its guard away
hint-landing-2 = Wirf eine Flasche, das lockt die Wache fort

# Fit the pinion to the net loft's winch
objective-landing-3 = Steck das Ritzel auf die Winde am Netzhaus

# Pull it from the locker. The loft is the hut
hint-landing-3 = Nimm es aus dem Spind. Netzhaus: die Hütte

# Wind the net loft's door open
objective-landing-4 = Kurble die Tür des Netzhauses auf

# Nothing turns while they hunt you
hint-landing-4 = Nichts dreht sich, solange sie dich jagen

# Pull the gate release
objective-landing-5 = Löse die Torsperre

# It is the lever inside the net loft
hint-landing-5 = Es ist der Hebel im Netzhaus

# Follow the lamps up to the cottages
objective-landing-6 = Folge den Lampen hinauf zu den Katen

# The ramp on the left is the darker way
hint-landing-6 = Die Rampe links ist der dunklere Weg

# Find the works key in the keeper's cottage
objective-landing-7 = Such den Werkschlüssel in der Kate der Wärterin

# The far one on the left. Try its side door
hint-landing-7 = Die hinterste links. Nimm die Seitentür

# Hang two weights on the gate's winch
objective-landing-8 = Häng zwei Gewichte an die Winde am Hoftor

# One is on the well, one by the boat hut
hint-landing-8 = Eins auf dem Brunnen, eins an der Bootshütte

# Wind the yard gate open
objective-landing-9 = Kurble das Hoftor auf

# If one comes, parry: hook across, and late
hint-landing-9 = Kommt einer, pariere: Haken quer, und spät

# Open the cock under the yard's water tank
objective-landing-10 = Öffne den Hahn unter dem Wassertank im Hof

# The coal yard leads behind the sentry
hint-landing-10 = Der Kohlenhof führt hinter den Posten

# Hook both rings, then unlock the works
objective-landing-11 = Hak beide Ringe, dann schließ das Werk auf

# They spring back, so have the key ready
hint-landing-11 = Sie schnellen zurück: Halt den Schlüssel bereit

# Get into the works
objective-landing-12 = Geh ins Werk

# Through the red door
hint-landing-12 = Durch die rote Tür

# Blue sparks?
# Open your lantern
# and I will show you
sign-landing-1 =
    Blaue Funken?
    Öffne die Laterne,
    dann zeige ich es dir

# BOATHOUSE
sign-landing-2 = BOOTSHAUS

# SHUTTER DOWN, and
# keep out of the
# lamplight
sign-landing-3 =
    BLENDE ZU, und
    bleib aus dem
    Lampenschein

# TERNS NESTING
# Show no light
# Keep your distance
sign-landing-4 =
    SEESCHWALBENBRUT
    Kein Licht zeigen
    Abstand halten

# STATION BOAT
# Not to be launched
# after dark
sign-landing-5 =
    STATIONSBOOT
    Bei Dunkelheit nicht
    zu Wasser lassen

# PROVIDER
sign-landing-6 = PROVIDER

# KEEPER
# Callers to the
# side door
sign-landing-7 =
    WÄRTERIN
    Besuch bitte
    zur Seitentür

# COTTAGES
# Back lane to
# the coal yard
sign-landing-8 =
    KATEN
    Hintergasse
    zum Kohlenhof

# It never looks
# behind it.
# SHUTTER DOWN
sign-landing-9 =
    Er sieht sich
    niemals um.
    BLENDE ZU

# WORKS
# Keyholders only
sign-landing-10 =
    WERK
    Nur mit Schlüssel

# It dozes, for now.
# Get behind it and
# PULL ITS KEY
sign-landing-11 =
    Noch döst er.
    Schleich dich an und
    ZIEH DEN SCHLÜSSEL

# Star on the mallet?
# Hook ACROSS it, late.
# Then hit back
sign-landing-12 =
    Stern am Schlegel?
    Haken QUER, und spät.
    Dann schlag zurück

# Back to the wall?
# THROW A BOTTLE.
# It has to go and look
sign-landing-13 =
    Rücken zur Wand?
    WIRF EINE FLASCHE.
    Er muss nachsehen

# Pinion is up here.
# Use your hook
sign-landing-14 =
    Ritzel liegt oben.
    Nimm den Haken

# NET LOFT
# Gate release
# inside
sign-landing-15 =
    NETZHAUS
    Torsperre
    drinnen

# They hear long strides
# on stone. Take short
# ones, or the grass
sign-landing-16 =
    Lange Schritte auf Stein
    hören sie. Mach kurze,
    oder geh im Gras

# YARD GATE
# Release at net loft.
# Hang weights. Wind.
sign-landing-17 =
    HOFTOR
    Torsperre im Netzhaus.
    Gewichte dran. Kurbeln.

# Tank cock. Both rings.
# Then the key, and
# be quick about it
sign-landing-18 =
    Tankhahn. Beide Ringe.
    Dann der Schlüssel,
    und zwar flott

# STORM GATE
# Release is in
# the net loft
sign-landing-19 =
    STURMTOR
    Torsperre ist
    im Netzhaus

# STORM GATE
# Release is in
# the net loft
sign-landing-20 =
    STURMTOR
    Torsperre ist
    im Netzhaus

# Five came ashore.
# I keep counting the
# mugs. Still five.
note-landing-note-p34 =
    Fünf kamen an Land.
    Ich zähle immerzu die
    Becher. Noch fünf.

# Creels mended: 6
# Lobsters caught: 1
# We were both surprised
note-landing-note-p50 =
    Reusen geflickt: 6
    Hummer gefangen: 1
    Wir staunten beide

# For saving life.
# Not for rats.
# A. Flett, Keeper
note-landing-note-p54 =
    Zur Lebensrettung.
    Nicht für Ratten.
    A. Flett, Wärterin

# Beans want water on
# Tuesdays, whoever
# wins.
note-landing-note-p69 =
    Die Bohnen wollen
    dienstags Wasser,
    egal, wer gewinnt.

# No more coal,
# thank you.
# NO MORE COAL.
note-landing-note-p90 =
    Keine Kohlen
    mehr, danke.
    KEINE KOHLEN.

# Old Flett, the day he
# gave me the keys.
# He kept the dog.
note-landing-note-p106 =
    Der alte Flett, als er
    mir die Schlüssel gab.
    Den Hund behielt er.

# Gone out.
# By the window.
# Back when it is lit.
note-landing-note-p109 =
    Bin fort.
    Durchs Fenster.
    Zurück, wenn Licht ist.

# Dear Ishbel, all quiet
# here. No need to come
# at Easter.
note-landing-note-p128 =
    Liebe Ishbel, hier ist
    alles ruhig. Zu Ostern
    musst du nicht kommen.

# Socks lent: 5 pairs.
# Skipper to return them
# when he has a boat.
note-landing-note-p132 =
    Socken verliehen: 5 Paar.
    Käpt’n bringt sie, wenn
    er wieder ein Boot hat.

# Wound the lamp in my
# sleep again. Woke up,
# and it was still dark.
note-landing-note-p136 =
    Wieder im Schlaf die
    Lampe aufgezogen. Wachte
    auf: immer noch dunkel.

# Tins carry furthest.
# Eat the peaches first.
note-landing-note-p146 =
    Dosen fliegen weiter.
    Erst die Pfirsiche essen.

# Parry twice and it
# sulks: a white cross.
# Step BACK from those.
note-landing-note-p147 =
    Parier zweimal, und er
    schmollt: weißes Kreuz.
    Dann weich ZURÜCK.

# The Lantern
level-lantern = Das Leuchtfeuer

# Find air for the gate in the fog house
objective-lantern-1 = Beschaff im Nebelhaus Druckluft fürs Hoftor

# Through the store, and right of the steps
hint-lantern-1 = Durchs Lager, dann rechts der Stufen

# Hook open the high locker for a bottle
objective-lantern-2 = Hak den hohen Spind auf: eine Luftflasche

# It is by the far stair. Keep to the matting
hint-lantern-2 = An der hinteren Treppe. Bleib auf den Matten

# Rack two air bottles on the engine
objective-lantern-3 = Setz zwei Luftflaschen in die Maschine

# The other is on the bench at the far end
hint-lantern-3 = Die andere ist auf der Werkbank ganz hinten

# Bar the engine over
objective-lantern-4 = Kurble die Maschine durch

# The crank is on its side
hint-lantern-4 = Die Kurbel sitzt an ihrer Seite

# Pull both starting levers together
objective-lantern-5 = Zieh beide Anlasshebel zugleich

# With one hand, be quick: they spring back
hint-lantern-5 = Mit einer Hand: rasch, sie schnellen zurück

# Go back to the gate, or follow the red pipe
objective-lantern-6 = Geh zum Hoftor zurück oder folge dem roten Rohr

# The gate is at the top of the steps
hint-lantern-6 = Das Hoftor ist oben an den Stufen

# Go up to the tower
objective-lantern-7 = Geh hinauf zum Turm

# The gate is at the top of the steps
hint-lantern-7 = Das Hoftor ist oben an den Stufen

# Stop the Warden
objective-lantern-8 = Halte den Vogt auf

# Its grenades, its rivets, then your lantern
hint-lantern-8 = Seine Granaten, seine Nieten, dann die Laterne

# Go to the tower's door
objective-lantern-9 = Geh zur Tür des Turms

# It is up the steps, behind the Warden
hint-lantern-9 = Die Stufen hinauf, hinter dem Vogt

# Draw both bars, and open the door
objective-lantern-10 = Löse beide Riegel und öffne die Tür

# There is a crank on each side of the door
hint-lantern-10 = Zu jeder Seite der Tür ist eine Kurbel

# Ride the lift up the tower
objective-lantern-11 = Fahr mit dem Aufzug den Turm hinauf

# Stand on it and wind the crank
hint-lantern-11 = Stell dich darauf und dreh die Kurbel

# Climb to the lamp room
objective-lantern-12 = Steig zum Lampenraum hinauf

# The stair winds round the wall
hint-lantern-12 = Die Treppe windet sich an der Wand empor

# Fit her two cogs to the drive
objective-lantern-13 = Setz ihre zwei Zahnräder in den Antrieb

# One is on the chest, one on the table
hint-lantern-13 = Eins liegt auf der Truhe, eins auf dem Tisch

# Wind the drive
objective-lantern-14 = Zieh den Antrieb auf

# The crank is on its left
hint-lantern-14 = Die Kurbel sitzt links daran

# Light the lamp
objective-lantern-15 = Entzünde das Leuchtfeuer

# Pull the lever on the right of the drive
hint-lantern-15 = Zieh den Hebel rechts am Antrieb

# Go out on the gallery
objective-lantern-16 = Tritt hinaus auf die Galerie

# The doorway faces the drive
hint-lantern-16 = Die Tür liegt dem Antrieb gegenüber

# See the Kittiwake past the reef
objective-lantern-17 = Geleite die Kittiwake am Riff vorbei

# Look out from the lit side of the gallery
hint-lantern-17 = Halt Ausschau auf der hellen Seite der Galerie

# Close a hand on it.
# Do not admire it.
# THROW IT BACK.
sign-lantern-1 =
    Fest zupacken.
    Nicht bewundern.
    ZURÜCKWERFEN.

# HITS  9
# MISSES  41
# WINDOWS  1
sign-lantern-2 =
    TREFFER  9
    DANEBEN  41
    FENSTER  1

# TO THE LIGHT
sign-lantern-3 = ZUM LEUCHTFEUER

# SKERRY LIGHT
# No admittance except
# to the Keeper
sign-lantern-4 =
    SKERRY-FEUER
    Zutritt nur für
    die Wärterin

# Catch it. Throw it
# back. Keep out
# of the rings.
sign-lantern-5 =
    Fangen. Zurückwerfen.
    Bleib aus den
    Ringen heraus.

# LIFT
# Stand clear of the
# edge and wind
sign-lantern-6 =
    AUFZUG
    Abstand vom Rand
    halten und kurbeln

# 1 Two cogs in
# 2 Wind her up
# 3 Lever. Gently.
sign-lantern-7 =
    1 Zwei Zahnräder
    2 Aufziehen
    3 Hebel. Sachte.

# THE LIGHT SHALL BE
# SHOWN FROM SUNSET
# TO SUNRISE
sign-lantern-8 =
    DAS FEUER BRENNE
    VON SONNENUNTERGANG
    BIS SONNENAUFGANG

# COURT GATE
# Worked by air from
# the fog house
sign-lantern-9 =
    HOFTOR
    Öffnet mit Druckluft
    aus dem Nebelhaus

# FOG HOUSE
sign-lantern-10 = NEBELHAUS

# Rack two air bottles.
# Bar the engine over.
# Both levers at once.
sign-lantern-11 =
    Zwei Luftflaschen rein.
    Maschine durchkurbeln.
    Beide Hebel zugleich.

# Ring no bell, and the
# Warden need not wake.
# Red pipe, far end.
sign-lantern-12 =
    Bleibt die Glocke still,
    schläft der Vogt weiter.
    Rotes Rohr, ganz hinten.

# WARDEN'S STEAM
# Any alarm in this
# house locks it ON
sign-lantern-13 =
    DAMPF FÜR DEN VOGT
    Bei Alarm im Haus
    bleibt er fest AN

# Engine on. Both rings.
# Wind it shut, and
# tiptoe out the side
sign-lantern-14 =
    Maschine an. Beide Ringe.
    Zukurbeln und leise
    zur Seite hinaus

# Plate off? It shoots.
# BAT THE RIVETS BACK
# with the hook
sign-lantern-15 =
    Platte ab? Er schießt.
    NIETEN ZURÜCKSCHLAGEN,
    mit dem Haken

# Hood off? Go close.
# OPEN THE LANTERN in
# its face, then strike
sign-lantern-16 =
    Haube ab? Geh nah ran.
    LATERNE AUF, ihm ins
    Gesicht, dann zuschlagen

# Owed to Harbour:
# one window. Owed by
# Harbour: an apology.
note-lantern-note-p11 =
    Ich schulde dem Amt:
    ein Fenster. Das Amt
    mir: eine Abbitte.

# Cogs, rope, sandwich.
# Knock first. It may
# only want asking.
note-lantern-note-p30 =
    Zahnräder, Seil, Stulle.
    Erst klopfen. Vielleicht
    will er gebeten sein.

# If I am not back, the
# beans are yours. They
# want picking young.
note-lantern-note-p39 =
    Komme ich nicht wieder,
    sind die Bohnen dein.
    Man pflückt sie jung.

# The weight wants help
# every two hours. So
# do I. A. Flett
note-lantern-note-p57 =
    Das Gewicht braucht alle
    zwei Stunden Hilfe.
    Ich auch. A. Flett

# Flat rock dries at
# half ebb. Covers at
# high water. Be quick.
note-lantern-note-p67 =
    Flacher Fels: trocken ab
    halber Ebbe, überspült
    bei Hochwasser. Rasch.

# Kittiwake sounds twice
# going by. Wave. They
# cannot see, but wave.
note-lantern-note-p73 =
    Kittiwake tutet zweimal.
    Dann winke. Sie sehen
    es nicht, aber winke.

# Clean the lens with
# the soft cloth. Talk
# to her if you like.
note-lantern-note-p92 =
    Die Linse mit dem
    weichen Tuch putzen.
    Sprich ruhig mit ihr.

# First night lit.
# Every ship went by.
# That is the whole job.
note-lantern-note-p97 =
    Erste Nacht mit Feuer.
    Jedes Schiff fuhr vorbei.
    Das ist der ganze Dienst.

# It was a good Warden.
# It carried my shopping
# up ninety steps.
note-lantern-note-p100 =
    Er war ein guter Vogt.
    Er trug mir den Einkauf
    neunzig Stufen hinauf.

# The Night Watch
level-nightwatch = Die Nachtwache

# Fell two with the hook
goal-nightwatch-1 = Fälle zwei mit dem Haken

# Pull a Watchman's key
goal-nightwatch-2 = Zieh einem Wächter den Schlüssel ab

# Fell one with a rivet batted back
goal-nightwatch-3 = Fälle einen mit zurückgeschlagener Niete

# Fell one with something thrown
goal-nightwatch-4 = Fälle einen mit einem Wurf

# Fell three with thrown things
goal-nightwatch-5 = Fälle drei mit Würfen

# Fell four with the hook
goal-nightwatch-6 = Fälle vier mit dem Haken

# Come through the wave unhurt
goal-nightwatch-7 = Übersteh die Welle unverletzt

# STANDING ORDERS
# Never the same way
# twice running
sign-nightwatch-1 =
    DIENSTORDNUNG
    Nie zweimal in Folge
    denselben Weg

# POWDER
# No naked lights
sign-nightwatch-2 =
    PULVER
    Kein offenes Licht

# They drill at night.
# Nobody told them to.
# Nobody can stop them.
note-nightwatch-note-p1 =
    Nachts exerzieren sie.
    Keiner hat es befohlen.
    Keiner hält sie auf.

# The Range
level-range = Der Schießstand

# Walk the course to the far lantern
objective-range-1 = Geh den Parcours bis zur fernen Laterne

# Follow the poles north
hint-range-1 = Folge den Stangen nach Norden

# Three balls a go.
# No prizes. Stack them
# again after.
note-range-note-p19 =
    Drei Bälle pro Runde.
    Keine Preise. Danach
    wieder aufstapeln.

# The Slipway
level-slipway = Die Helling

# Go up to the boatyard gate
objective-slipway-1 = Geh hinauf zum Werfttor

# It is ahead, under the hanging lamp
hint-slipway-1 = Geradeaus, unter der hängenden Lampe

# Clear the yard of Riveters
objective-slipway-2 = Räum die Nieter vom Hof

# Push on from cover to cover, and flank them
hint-slipway-2 = Von Deckung zu Deckung, dann in die Flanke

# Go through to the hull on the stocks
objective-slipway-3 = Geh weiter zum Rumpf auf dem Stapel

# The gate is behind the left-hand shed
hint-slipway-3 = Das Tor liegt hinter dem linken Schuppen

# Stop the Fender in the lane
objective-slipway-4 = Halte den Fender in der Gasse auf

# Dodge round a pillar and shoot its firebox
hint-slipway-4 = Lauf um einen Pfeiler, schieß auf die Feuerung

# Go into the sawmill
objective-slipway-5 = Geh ins Sägewerk

# Its door is on the right, under the lamp
hint-slipway-5 = Die Tür ist rechts, unter der Lampe

# Stop the Dredger in the dark
objective-slipway-6 = Halte den Bagger im Dunkeln auf

# Open the lantern in its face, then hook it
hint-slipway-6 = Laterne auf, ihm ins Gesicht, dann der Haken

# Go through the gate at the lane's end
objective-slipway-7 = Geh durch das Tor am Ende der Gasse

# Follow the lamps under the red gantry
hint-slipway-7 = Folge den Lampen unter dem roten Kran

# Stop the Warden in the last yard
objective-slipway-8 = Halte den Vogt im letzten Hof auf

# Catch its grenades and throw them back
hint-slipway-8 = Fang seine Granaten und wirf sie zurück

# SAWMILL
# Carry a light
sign-slipway-1 =
    SÄGEWERK
    Licht mitführen

# Launch put off again.
# Terns in the cradle.
# They were here first.
note-slipway-note-p3 =
    Stapellauf neu vertagt.
    Seeschwalben im Gerüst.
    Sie waren zuerst da.

# Half an inch to the
# foot. If she floats,
# build the big one.
note-slipway-note-p19 =
    Ein halber Zoll je Fuß.
    Schwimmt sie, bauen
    wir die große.

# Rivets: 4,000 issued.
# 3,100 in the ketch.
# Mind the other 900.
note-slipway-note-p36 =
    Nieten: 4.000 geliefert.
    3.100 in der Ketsch.
    Obacht vor den 900.

# It came up the slip
# with the spring tide.
# A flash blinds it.
note-slipway-note-p51 =
    Kam mit der Springflut
    die Helling herauf.
    Ein Blitz blendet ihn.

# The Works
level-works = Das Werk

# Look at the watch room's monitor
objective-works-1 = Sieh auf den Bildschirm im Wachraum

# It is over the desk, beyond the red door
hint-works-1 = Über dem Pult, hinter der roten Tür

# Hook down the spare fuse in the stores
objective-works-2 = Hak im Lager die Ersatzsicherung herunter

# Swing the hook at a rivet to bat it back
hint-works-2 = Schlag Nieten mit dem Haken zurück

# Fit the fuse beside the far door
objective-works-3 = Setz die Sicherung an der hinteren Tür ein

# It fell from the hoist. Its board has a lamp
hint-works-3 = Sie fiel vom Kran. Ihre Tafel hat eine Lampe

# Go through to the engine hall
objective-works-4 = Geh weiter in die Maschinenhalle

# Doors bolt in an alarm. Hide, or fight
hint-works-4 = Alarm verriegelt Türen. Versteck dich oder kämpf

# Try the engine's controls
objective-works-5 = Probier die Hebel der Maschine

# They are in front of the flywheel
hint-works-5 = Sie sind vor dem Schwungrad

# Free both catches of the fire door
objective-works-6 = Löse beide Sperren der Brandtür

# One is up the far stair, one by the door
hint-works-6 = Eine die hintere Treppe hoch, eine an der Tür

# Look for the wheel in the boiler house
objective-works-7 = Such das Handrad im Kesselhaus

# Its door is under the gallery, by a lamp
hint-works-7 = Die Tür ist unter der Galerie, bei einer Lampe

# Open both cisterns in the pump house
objective-works-8 = Öffne beide Zisternen im Pumpenhaus

# Creep behind the Fender, or hook its firebox
hint-works-8 = Umschleich den Fender oder hak die Feuerung auf

# Start the feed pump
objective-works-9 = Wirf die Speisepumpe an

# Pull the lever, and wind while it is down
hint-works-9 = Zieh den Hebel und kurble, solange er unten ist

# Put coal in both of the boiler's trays
objective-works-10 = Leg Kohle in beide Schütten des Kessels

# It is by the north wall. It can be thrown
hint-works-10 = Sie liegt an der Nordwand. Du kannst sie werfen

# Have both dampers open at once
objective-works-11 = Öffne beide Zugklappen zugleich

# Hook one ring, then quickly the other
hint-works-11 = Hak einen Ring, dann rasch den anderen

# Search her workshop for the valve wheel
objective-works-12 = Such das Handrad in ihrer Werkstatt

# The door is past the boilers, by a lamp
hint-works-12 = Die Tür ist hinter den Kesseln, bei einer Lampe

# Fit the valve wheel to the steam main
objective-works-13 = Setz das Handrad auf die Dampfleitung

# The wheel is on her desk, by the way out
hint-works-13 = Es liegt auf ihrem Pult, beim Ausgang

# Set the levers as she chalked them
objective-works-14 = Stell die Hebel, wie es in Kreide dasteht

# Pull the ring and the square, and no other
hint-works-14 = Zieh den Ring und das Quadrat, sonst keinen

# Crank the lift up from the gallery
objective-works-15 = Kurble den Aufzug von der Galerie hinauf

# It is the yellow cage. Stand in it and wind
hint-works-15 = Der gelbe Korb. Stell dich hinein und kurble

# Go through to the tower
objective-works-16 = Geh weiter zum Turm

# The door is on the top landing
hint-works-16 = Die Tür ist auf dem obersten Absatz

# Take the sea stair to the Provider
objective-works-17 = Nimm die Seetreppe zur Provider

# The tower's key is aboard. Follow the lamp
hint-works-17 = Der Turmschlüssel ist an Bord. Folge der Lampe

# STORES
# and Engine Hall
sign-works-1 =
    LAGER und
    Maschinenhalle

# Swing the hook THROUGH
# a rivet, and it goes
# home. Most satisfying.
sign-works-2 =
    Schlag den Haken DURCH
    die Niete, und sie fliegt
    heim. Sehr wohltuend.

# ALL DOORS BOLT
# during an alarm
sign-works-3 =
    ALLE TÜREN SPERREN
    bei Alarm

# DOOR BOLT
# Spare fuse on hoist
sign-works-4 =
    TÜRRIEGEL
    Sicherung am Kran

# FUSES
# Hook the ring
sign-works-5 =
    SICHERUNGEN
    Ring haken

# Shutter down. Keep to
# the mats. Throw a tin
# where you are not.
sign-works-6 =
    Blende zu. Bleib auf den
    Matten. Wirf eine Dose
    dahin, wo du nicht bist.

# If the hall bell rings
# the night shift comes.
# Do not be seen.
sign-works-7 =
    Läutet die Hallenglocke,
    kommt die Nachtschicht.
    Lass dich nicht sehen.

# AUTOMATA ONLY
sign-works-8 = NUR AUTOMATEN

# FIRE DOOR
# Gallery catch first,
# then this. Be brisk
sign-works-9 =
    BRANDTÜR
    Erst die Galeriesperre,
    dann diese. Aber flott

# FIRE DOOR
# This catch, then the
# one by the door
sign-works-10 =
    BRANDTÜR
    Erst diese Sperre,
    dann die an der Tür

# FENDERS
# Never catch a firebox
# door with a boat hook
sign-works-11 =
    FENDER
    Nie mit dem Bootshaken
    an die Feuerungsklappe

# TO RAISE STEAM
# Water, then coal,
# then both dampers
sign-works-12 =
    DAMPF MACHEN
    Wasser, dann Kohle,
    dann die Zugklappen

# PUMP HOUSE
# and Cisterns
sign-works-13 =
    PUMPENHAUS
    und Zisternen

# STEAM COAL
# One to each tray
sign-works-14 =
    KESSELKOHLE
    Eine je Schütte

# Opens by steam.
# I have let the fires
# down. Go away.
sign-works-15 =
    Öffnet mit Dampf.
    Ich ließ die Feuer
    ausgehen. Geht weg.

# FEED PUMP
# Open both cisterns
# by their rings
sign-works-16 =
    SPEISEPUMPE
    Beide Zisternen an
    den Ringen öffnen

# Lever down, and wind
# before it springs up.
# She sulks otherwise.
sign-works-17 =
    Hebel runter, kurbeln,
    ehe er hochschnellt.
    Sonst schmollt sie.

# GATE WELDED. Sea-door
# key aboard Provider.
# Bring boots.
sign-works-18 =
    TOR VERSCHWEISST.
    Seetürschlüssel auf der
    Provider. Stiefel an.

# SEA STAIR
# to the reef
sign-works-19 =
    SEETREPPE
    zum Riff

# ENGINE HALL
# Automata at work
sign-works-20 =
    MASCHINENHALLE
    Automaten am Werk

# PATIENCE
# Forty horse power
sign-works-21 =
    PATIENCE
    Vierzig Pferde stark

# STEAM MAIN
# Do not remove wheel
sign-works-22 =
    DAMPFLEITUNG
    Handrad nicht abnehmen

# RING pull
# TRIANGLE leave be
# SQUARE pull
sign-works-23 =
    RING ziehen
    DREIECK lassen
    QUADRAT ziehen

# BOILER HOUSE
# and Workshop
sign-works-24 =
    KESSELHAUS
    und Werkstatt

# WORKSHOP
sign-works-25 = WERKSTATT

# FORTY EIGHT teeth.
# Count them. Then
# count them again.
sign-works-26 =
    ACHTUNDVIERZIG Zähne.
    Zähl sie. Dann
    zähl sie noch mal.

# LIFT TO THE TOWER
# Crank only while
# the engine runs
sign-works-27 =
    AUFZUG ZUM TURM
    Nur kurbeln, wenn
    die Maschine läuft

# TOWER
# and Sea Stair
sign-works-28 =
    TURM
    und Seetreppe

# By the compass: 11
# degrees out. Again, by
# the stars. Still 11.
note-works-note-p19 =
    Nach Kompass: 11 Grad
    daneben. Noch mal, nach
    den Sternen. Wieder 11.

# Copy, to Harbour. Sir,
# the gear is worn.
# Yours patiently,
note-works-note-p20 =
    Kopie, ans Hafenamt:
    Das Getriebe ist hin.
    Mit geduldigem Gruß

# Peaches, 96 tins.
# I ordered 6.
# Say nothing.
note-works-note-p48 =
    Pfirsiche, 96 Dosen.
    Bestellt waren 6.
    Kein Wort darüber.

# No. 6 counts them all
# night. Its key pulls
# straight out. Sorry.
note-works-note-p52 =
    Nr. 6 zählt sie nachts.
    Sein Schlüssel geht
    glatt heraus. Verzeih.

# Harbour listens at six
# and at noon. Listens
# is a strong word.
note-works-note-p56 =
    Das Hafenamt hört um
    sechs und um zwölf zu.
    „Hört“ ist viel gesagt.

# Copy, to Harbour. Sir,
# further to my two
# letters. Sir. SIR.
note-works-note-p58 =
    Kopie, ans Hafenamt:
    Betr. meine zwei Briefe.
    Mein Herr. MEIN HERR.

# Patience knocks when
# she is cold. So would
# you. A. Flett
note-works-note-p82 =
    Patience klopft, wenn
    sie friert. Tätest du
    auch. A. Flett

# Last shift for us
# firemen. Be kind to
# the brass lads. D.M.
note-works-note-p91 =
    Letzte Schicht für uns
    Heizer. Seid gut zu den
    Messingjungs. D.M.

# No. 3 has a stiff
# knee. Oil it first.
# It will not ask.
note-works-note-p94 =
    Nr. 3 hat ein steifes
    Knie. Zuerst ölen.
    Er bittet nicht darum.

# One good swipe took
# its door clean off.
# It stood and reeled.
note-works-note-p97 =
    Ein guter Hieb, und die
    Klappe war glatt ab.
    Er stand und wankte.

# Plates ring. Mats do
# not. I laid the mats.
# You are welcome.
note-works-note-p110 =
    Bleche hallen. Matten
    nicht. Die Matten sind
    von mir. Gern geschehen.

# The brass lads will
# not wade. Salt gets
# in their knees.
note-works-note-p113 =
    Die Messingjungs waten
    nicht. Das Salz geht
    ihnen in die Knie.

# Six tins, one lump of
# coal, from the pillow.
# Best so far: four.
note-works-note-p128 =
    Sechs Dosen, eine Kohle,
    vom Kopfkissen aus.
    Rekord bisher: vier.

# 7.5 degrees a tooth.
# Not 7. Not 8. Sleep
# first, then cut.
note-works-note-p156 =
    7,5 Grad je Zahn.
    Nicht 7. Nicht 8. Erst
    schlafen, dann feilen.

# The Wreck
level-wreck = Das Wrack

# Go down to the reef
objective-wreck-1 = Steig hinab zum Riff

# The steps are on the left, by the lamp
hint-wreck-1 = Die Riffstufen sind links, bei der Lampe

# Unlatch the door in the trawler's side
objective-wreck-2 = Entriegle die Tür in der Bordwand des Kutters

# Reach its ring with the boat hook
hint-wreck-2 = Hol ihren Ring mit dem Bootshaken

# Get aboard the Provider
objective-wreck-3 = Geh an Bord der Provider

# The door is bolted while they hunt you
hint-wreck-3 = Die Tür ist verriegelt, solange sie dich jagen

# Open the chute in the fish hold
objective-wreck-4 = Öffne die Rutsche im Fischraum

# Hook the ring under its trap
hint-wreck-4 = Hak den Ring unter ihrer Klappe

# Put three dan buoys in the cradle
objective-wreck-5 = Leg drei Bojen ins Gestell

# Their bands glow. The cradle is by the lamp
hint-wreck-5 = Ihre Streifen leuchten. Gestell bei der Lampe

# Go aft to the engine room
objective-wreck-6 = Geh nach achtern zum Maschinenraum

# The door is bolted while they hunt you
hint-wreck-6 = Die Tür ist verriegelt, solange sie dich jagen

# Unbolt the watertight door
objective-wreck-7 = Entriegle die Schotttür

# Pull both rings before either goes back
hint-wreck-7 = Zieh beide Ringe, ehe einer zurückschnellt

# Go up through the crew's cabin
objective-wreck-8 = Geh durch das Mannschaftslogis nach oben

# The door is bolted while they hunt you
hint-wreck-8 = Die Tür ist verriegelt, solange sie dich jagen

# Winch the trawl off the wheelhouse
objective-wreck-9 = Hiev das Schleppnetz vom Ruderhaus

# At the bow: pull the brake, then wind
hint-wreck-9 = Netzwinde am Bug: Bremse ziehen, dann kurbeln

# Search the wheelhouse
objective-wreck-10 = Durchsuche das Ruderhaus

# Its door is at the top of the stair
hint-wreck-10 = Die Tür ist oben an der Treppe

# Take the tower's key
objective-wreck-11 = Nimm den Turmschlüssel

# She left it on the chart table
hint-wreck-11 = Sie ließ ihn auf dem Kartentisch

# Leave by the gantry
objective-wreck-12 = Geh über die Laufbrücke von Bord

# Its door is beside the wheelhouse
hint-wreck-12 = Ihre Tür ist neben dem Ruderhaus

# Unbolt the far door of the stack
objective-wreck-13 = Entriegle die hintere Tür auf der Klippe

# Hook both rings before either goes back
hint-wreck-13 = Hak beide Ringe, ehe einer zurückschnellt

# Unlock the tower
objective-wreck-14 = Schließ den Turm auf

# Its door is on the terrace, to the left
hint-wreck-14 = Die Seetür ist links auf der Terrasse

# TOWER
# Sea door
sign-wreck-1 =
    TURM
    Seetür

# Key is aboard the
# Provider. Go and see
# her first.
sign-wreck-2 =
    Schlüssel ist auf der
    Provider. Sieh sie
    dir erst an.

# REEF STEPS
# Low water only
sign-wreck-3 =
    RIFFSTUFEN
    Nur bei Ebbe

# GANTRY
# Bolted on the far side
sign-wreck-4 =
    LAUFBRÜCKE
    Von drüben verriegelt

# Boards are loud.
# Weed is quiet.
# Mind the terns.
sign-wreck-5 =
    Planken sind laut.
    Tang ist leise.
    Seeschwalben meiden

# PROVIDER
sign-wreck-6 = PROVIDER

# Latch is up there.
# Use the boat hook.
sign-wreck-7 =
    Der Riegel ist oben.
    Nimm den Bootshaken.

# Something in the hold.
# Shutter, then FLASH,
# then the hook.
sign-wreck-8 =
    Etwas ist im Fischraum.
    Blende zu, dann BLITZ,
    dann der Haken.

# Three dan buoys here.
# Their bands glow.
# One is up the chute.
sign-wreck-9 =
    Drei Bojen hierher.
    Ihre Streifen leuchten.
    Eine ist in der Rutsche.

# WATERTIGHT DOOR
# Both rings together
sign-wreck-10 =
    SCHOTTTÜR
    Beide Ringe zugleich

# TRAWL WINCH
# Hold off the brake,
# then wind
sign-wreck-11 =
    NETZWINDE
    Bremse gelöst halten,
    dann kurbeln

# GANTRY
# To the tower
sign-wreck-12 =
    LAUFBRÜCKE
    Zum Turm

# Hook one, then the
# other. Be quick.
sign-wreck-13 =
    Einen haken, dann
    den anderen. Rasch.

# Salvors gone home.
# They say that things
# walk about in her.
note-wreck-note-p14 =
    Die Berger sind heim.
    Sie sagen, an Bord
    gehe etwas um.

# Engine never missed
# a beat. More is the
# pity. J. Rendall, Eng.
note-wreck-note-p45 =
    Maschine lief ohne einen
    Aussetzer. Leider.
    J. Rendall, Maschinist

# Dear Jean, home by
# Friday. There is a
# thing I want to ask
note-wreck-note-p48 =
    Liebe Jean, Freitag
    bin ich heim. Ich will
    dich etwas fragen

# It will lag or jerk on purpose. It may make you feel sick. You can stop at any time.
#
# It takes about {minutes} min. This PC keeps your answers and movements.
text-consent-degraded =
    Es wird absichtlich stocken oder ruckeln. Dir kann übel werden. Du kannst jederzeit aufhören.

    Es dauert etwa {"{"}minutes{"}"} Min. Dieser PC speichert deine Antworten und Bewegungen.

# You will move in several ways. It may make you feel sick. You can stop at any time.
#
# It takes about {minutes} min. This PC keeps your answers and movements.
text-consent =
    Du bewegst dich auf mehrere Arten. Dir kann übel werden. Du kannst jederzeit aufhören.

    Es dauert etwa {"{"}minutes{"}"} Min. Dieser PC speichert deine Antworten und Bewegungen.

# Follow the light round the course, a few steps behind it. Turn with the stick, and not with your body.
#
# The menu button pauses.
text-instructions =
    Folge dem Licht mit ein paar Schritten Abstand durch den Parcours. Dreh dich mit dem Stick, nicht mit dem Körper.

    Die Menütaste pausiert.

# Teleport
condition-fitting-1 = Teleport

# Dash
condition-fitting-2 = Spurt

# Walk, narrow view
condition-fitting-3 = Gehen, enge Sicht

# Walk, wide view
condition-fitting-4 = Gehen, weite Sicht

# Walk, smooth turns
condition-fitting-5 = Gehen, fließend drehen

# How did you like that way of moving?
question-liking-1 = Wie gefiel dir diese Art der Fortbewegung?

# Not for me
answer-liking-1-1 = Nichts für mich

# It will do
answer-liking-1-2 = Es geht

# I like it
answer-liking-1-3 = Gefällt mir

# I love it
answer-liking-1-4 = Großartig

# How much did you feel that you were there?
question-presence-1 = Wie sehr hattest du das Gefühl, dort zu sein?

# not at all
answer-presence-1-1 = gar nicht

# completely
answer-presence-1-2 = völlig

# How queasy do you feel?
question-queasiness-1 = Wie flau ist dir?

# not at all
answer-queasiness-1-1 = gar nicht

# about to be sick
answer-queasiness-1-2 = gleich wird mir schlecht

# Dredger
enemy-dredger = Bagger

# Flash the lantern at it, then hook it.
advice-dredger = Blitz ihn mit der Laterne an, dann der Haken.

# Fender
enemy-fender = Fender

# Hook the door from its firebox.
advice-fender = Hak ihm die Klappe von der Feuerung.

# Riveter
enemy-riveter = Nieter

# Duck, or bat a rivet back.
advice-riveter = Duck dich oder schlag Nieten zurück.

# Sparrer
enemy-sparrer = Übungswächter

# Warden
enemy-warden = Vogt

# Throw its grenade back.
advice-warden-1 = Wirf seine Granate zurück.

# Bat its rivets back with the hook.
advice-warden-2 = Schlag seine Nieten mit dem Haken zurück.

# Flash the lantern at it, then strike.
advice-warden-3 = Blitz ihn mit der Laterne an, dann schlag zu.

# Watchman
enemy-watchman = Wächter

# Parry a star. Step back from a cross.
advice-watchman = Stern: parieren. Kreuz: zurückweichen.

# gauges
wrist-gauges = Anzeigen

# gunners
wrist-gunners = Kanoniere

# status
wrist-status = Status

# timing
wrist-timing = Bildzeit

# Story, models, music and sound
# were made for the game.
# It is yours under the MIT
# or the Apache 2.0 licence.
credits-1 =
    Geschichte, Modelle, Musik und Ton
    entstanden für dieses Spiel.
    Es gehört dir, unter der MIT-
    oder der Apache-2.0-Lizenz.

# The voices are synthetic: Piper's
# Cori, John and LJ Speech, made from
# public-domain LibriVox readings.
credits-2 =
    Die Stimmen sind synthetisch: Pipers
    Cori, John und LJ Speech, erzeugt aus
    gemeinfreien LibriVox-Lesungen.

# Sound is heard through the KEMAR
# head, measured by Bill Gardner and
# Keith Martin, MIT Media Lab, 1994.
credits-3 =
    Der Klang kommt vom Kunstkopf KEMAR,
    vermessen von Bill Gardner und
    Keith Martin, MIT Media Lab, 1994.

# Built on Bevy, OpenXR, Rapier, Kira,
# rerecast and landmass.
# The lettering is DejaVu.
credits-4 =
    Gebaut mit Bevy, OpenXR, Rapier, Kira,
    rerecast und landmass.
    Die Schrift ist DejaVu.

# For those who keep the lights.
# Thank you for playing.
credits-5 =
    Für alle, die die Feuer hüten.
    Danke fürs Spielen.

# Iron footsteps
caption-tread = Eiserne Schritte

# Something has heard
caption-suspicion = Etwas horcht auf

# Alarm bell
caption-alarm = Alarmglocke

# Mallet winds up
caption-wind-up = Schlegel holt aus

# Automaton falls
caption-collapse = Automat stürzt

# It gives up
caption-stand-down = Er gibt auf

# The Warden rallies
caption-rally = Der Vogt rafft sich auf

# Rivet gun reloads
caption-reload = Nietkanone lädt nach

# Firebox ruptures
caption-rupture = Feuerung birst

# Fuse hisses
caption-fuse = Lunte zischt

# Blast
caption-blast = Explosion

# Terns go up
caption-cry = Seeschwalben fliegen auf

# A shell whistles
caption-whistle = Ein Geschoss pfeift

# Foam bursts
caption-foam = Schaum platzt

# Buckets rattle round
caption-bail-charge = Eimer rasseln im Kreis

# Banging on a door
caption-banging = Schläge an einer Tür

# Cannon builds pressure
caption-cannon-charge = Kanone baut Druck auf

# A chime
caption-chime = Ein heller Klang

# A creak
caption-creak = Ein Knarren

# An echo wakes
caption-echo-in = Ein Echo erwacht

# The echo fades
caption-echo-out = Das Echo verklingt

# An engine turns over
caption-engine-start = Eine Maschine läuft an

# A far bell
caption-far-bell = Eine ferne Glocke

# The ferry's horn
caption-ferry-horn = Das Horn der Fähre

# A file rasps
caption-filing = Eine Feile raspelt

# Watchman readies a throw
caption-fling-charge = Wächter setzt zum Wurf an

# Gears turn
caption-gears = Zahnräder drehen sich

# Hammering
caption-hammering = Hämmern

# The hull groans
caption-hull-groan = Der Rumpf ächzt

# Water rushes in
caption-inrush = Wasser strömt herein

# The lamp catches
caption-lamp-ignite = Das Leuchtfeuer flammt auf

# Grenade ratchets up
caption-lob-charge = Granate rattert hoch

# Claws snap and spread
caption-lunge-charge = Klauen schnappen auf

# Oars
caption-oars = Ruderschläge

# Dredger rears to pounce
caption-pounce-charge = Bagger setzt zum Sprung an

# Rivet gun charges
caption-rivet-charge = Nietkanone lädt auf

# Hammer winds up
caption-slam-charge = Hammer holt aus

# Steam blows off
caption-steam-vent = Dampf zischt ab

# Mallet draws back to sweep
caption-sweep-charge = Schlegel holt zum Schwung aus

# Heavy gun charges
caption-volley-charge = Schweres Geschütz lädt auf

# Harbour
speaker-harbour = Hafenamt

# You
speaker-you = Du

# Keeper
speaker-keeper = Wärterin

# Ferry
speaker-ferry = Fähre

# Relief, this is Harbour. The Skerry light is out, and the Keeper does not answer.
line-boathouse-call-1 = Ablösung, hier Hafenamt. Das Skerry-Feuer ist aus, und die Wärterin antwortet nicht.

# The night ferry, Kittiwake, is half an hour out. Get up there and light it.
line-boathouse-call-2 = Die Nachtfähre Kittiwake kommt in einer halben Stunde. Hinauf, und zünden Sie es an.

# They went at this door with mallets, and it held.
line-landing-barred-1 = Mit Schlegeln sind sie auf die Tür los, und sie hielt.

# Keeper's log. Ninth night indoors. I am scratching them on the door, like a convict.
line-landing-cottage-log-1 = Logbuch. Neunte Nacht im Haus. Ich ritze Striche in die Tür, wie ein Sträfling.

# They still bring the coal. They put it on the step, and then they wait beside it with the mallet.
line-landing-cottage-log-2 = Die Kohlen bringen sie noch. Sie stellen sie auf die Schwelle, und dann warten sie daneben mit dem Schlegel.

# There is nothing wrong with them. That is what galls me.
line-landing-cottage-log-3 = Es fehlt ihnen nichts. Das ist es ja, was mich wurmt.

# Relief, this is Harbour. You have thirty minutes, and the station Watchmen have stopped answering us.
line-landing-first-call-1 = Ablösung, hier Hafenamt. Sie haben dreißig Minuten, und die Wächter der Station antworten uns nicht mehr.

# They ought to know a keeper when they see one. All the same, keep your lantern shuttered.
line-landing-first-call-2 = Einen Wärter sollten sie eigentlich erkennen. Halten Sie die Blende Ihrer Laterne trotzdem geschlossen.

# Beans tied up, cabbages weeded. She meant to stay.
line-landing-garden-1 = Bohnen aufgebunden, Kohl gejätet. Sie wollte bleiben.

# She left it out for me. What did she do to turn them?
line-landing-key-1 = Den hat sie mir hingelegt. Was hat die nur so aufgebracht?

# Keeper's log. The crew of the Provider went home on the mail boat, in my socks.
line-landing-quay-log-1 = Logbuch. Die Mannschaft der Provider ist mit dem Postboot heim, in meinen Socken.

# Nineteen years I have kept that lamp lit. At six this evening I climbed up and put it out.
line-landing-quay-log-2 = Neunzehn Jahre habe ich dieses Feuer gehütet. Heute Abend um sechs stieg ich hinauf und löschte es.

# It was not a fault, Harbour. It was me. Write that down.
line-landing-quay-log-3 = Das war keine Störung, Hafenamt. Das war ich. Notieren Sie das.

# Provider! Over here! Row for my lantern!
line-landing-rescue-1 = Provider! Hierher! Rudert auf meine Laterne zu!

# Three, four, five. That is all of you. Watchman, blankets, and the big kettle.
line-landing-rescue-2 = Drei, vier, fünf. Das sind alle. Wächter, Decken und den großen Kessel.

# In the bright sector, skipper? The whole way in? You are sure?
line-landing-rescue-3 = Im hellen Sektor, Käpt’n? Die ganze Strecke? Sind Sie sicher?

# Then you did everything right.
line-landing-rescue-4 = Dann haben Sie alles richtig gemacht.

# Relief, Harbour. The Kittiwake is past the headland, with ninety aboard.
line-landing-second-call-1 = Ablösung, hier Hafenamt. Die Kittiwake ist am Kap vorbei, neunzig Seelen an Bord.

# If the Keeper left any messages, bear in mind that she had not been sleeping.
line-landing-second-call-2 = Falls die Wärterin Nachrichten hinterlassen hat: Bedenken Sie, sie schlief kaum noch.

# That door is Harbour property, and so are you!
line-landing-siege-1 = Diese Tür gehört dem Hafenamt, und ihr auch!

# I put out one lamp, and my own Watchmen come for me at supper.
line-landing-siege-2 = Da lösche ich eine Lampe, und meine eigenen Wächter holen mich vom Essen.

# Whoever you are, here is the spare key to the works. Do not let them see your light.
line-landing-siege-3 = Wer du auch bist, hier ist der Zweitschlüssel zum Werk. Lass sie dein Licht nicht sehen.

# I never did like this window.
line-landing-siege-4 = Dieses Fenster mochte ich noch nie.

# Stand aside. It is me, you great kettle. I oil your knees.
line-landing-turned-away-1 = Zur Seite. Ich bin es, du alter Teekessel. Ich öle dir die Knie.

# No. Of course not. You are only doing as you were told.
line-landing-turned-away-2 = Nein. Natürlich nicht. Du tust nur, was man dir gesagt hat.

# Shutter down, then, and along the wall. You never did look behind you.
line-landing-turned-away-3 = Also Blende zu und an der Mauer entlang. Umgesehen hast du dich ja noch nie.

# There is a trawler on the reef. He never mentioned that.
line-landing-wreck-1 = Da liegt ein Kutter auf dem Riff. Davon hat er nichts gesagt.

# You stopped to hear me out, didn't you, relief? You're the first who has. Thank you.
line-lantern-afterword-1 = Du hast mich zu Ende angehört, nicht wahr, Ablösung? Das hat noch niemand getan. Danke.

# She's built a Warden out of barrels. And she's been throwing things at it.
line-lantern-barrels-1 = Sie hat einen Vogt aus Fässern gebaut. Und mit allerlei nach ihm geworfen.

# Blue is where the light should fall. Red is where it fell. A thumb's width, on paper.
line-lantern-bearings-1 = Blau: wohin das Licht fallen soll. Rot: wohin es fiel. Ein Daumenbreit, auf dem Papier.

# If it's still dark when the ferry comes, there's a flat rock on the reef, and I have a lantern.
line-lantern-bearings-2 = Bleibt es dunkel, bis die Fähre kommt, gibt es im Riff einen flachen Fels, und ich habe eine Laterne.

# Not much of a lighthouse. But it will be in the right place.
line-lantern-bearings-3 = Kein großer Leuchtturm. Aber er wird an der rechten Stelle stehen.

# It's my door, you know. I painted it.
line-lantern-catch-1 = Das ist meine Tür. Ich hab sie gestrichen.

# Hand up. Close it. Got you.
line-lantern-catch-2 = Hand hoch. Zufassen. Hab dich.

# Yours, I think!
line-lantern-catch-3 = Das ist wohl deine!

# Ha! It felt that.
line-lantern-catch-4 = Ha! Das hat gesessen.

# Oh, not two.
line-lantern-catch-5 = Oh, nicht zwei.

# Not by the door, then. I'll want a rope.
line-lantern-catch-6 = Dann eben nicht durch die Tür. Ein Seil muss her.

# Fifty feet of rope, at my age. Hello, old girl. Two minutes and you'll be well.
line-lantern-cogs-1 = Fünfzig Fuß Seil, in meinem Alter. Na, altes Mädchen. Zwei Minuten, dann bist du gesund.

# It's seen me. One more like that and there'll be no lens to light.
line-lantern-cogs-2 = Er hat mich gesehen. Noch so eine, und von der Linse bleibt nichts übrig.

# So I'll go, and it will stop. Cogs, crank, lever, whoever you are.
line-lantern-cogs-3 = Also gehe ich, dann hört er auf. Zahnräder, Kurbel, Hebel, wer du auch bist.

# I'll be on the reef. I'd be obliged if you didn't dawdle.
line-lantern-cogs-4 = Ich bin auf dem Riff. Sei so gut und trödle nicht.

# Skerry Light, Kittiwake. We have you. Good God, that's the reef. Hard to starboard!
line-lantern-ending-1 = Skerry-Feuer, hier Kittiwake. Wir sehen Sie. Großer Gott, das Riff! Hart Steuerbord!

# Come on. Where are you? Show me a light.
line-lantern-ending-2 = Komm schon. Wo bist du? Zeig mir ein Licht.

# There's a boat in your beam, Skerry. Someone's standing up in it, waving a lantern.
line-lantern-ending-3 = Da ist ein Boot in Ihrem Strahl, Skerry. Jemand steht darin und schwenkt eine Laterne.

# Kittiwake, Harbour. That is my Keeper. Please stop for her.
line-lantern-ending-4 = Kittiwake, hier Hafenamt. Das ist meine Wärterin. Bitte stoppen Sie.

# Stopping now. Ladder's down.
line-lantern-ending-5 = Wir stoppen. Leiter ist unten.

# We have her. Wet through, and asking for the radio.
line-lantern-ending-6 = Wir haben sie. Triefnass, und sie will ans Funkgerät.

# Keeper, you were right, and I didn't listen. I am so sorry.
line-lantern-ending-7 = Wärterin, Sie hatten recht, und ich hörte nicht. Es tut mir so leid.

# Put it in writing. Now hush, I'm counting.
line-lantern-ending-8 = Das bitte schriftlich. Und nun still, ich zähle.

# Six. Seven. Eight. There. Dead true.
line-lantern-ending-9 = Sechs. Sieben. Acht. Da. Haargenau.

# Her boat's gone. And there's a light on the reef, where there's nothing to put a light on.
line-lantern-far-light-1 = Ihr Boot ist fort. Und auf dem Riff brennt ein Licht, wo nichts ist, worauf ein Licht stehen könnte.

# All these years, and I've never seen it lit from the sea. It's rather good, isn't it?
line-lantern-farewell-1 = All die Jahre, und nie habe ich es von See aus leuchten sehen. Gar nicht übel, nicht wahr?

# She's yours till morning, relief. Keep her turning.
line-lantern-farewell-2 = Bis zum Morgen gehört es dir, Ablösung. Halt es in Gang.

# Harbour, I'm back from the Provider. Her key turned, and I'm through.
line-lantern-ferry-due-1 = Hafenamt, ich bin von der Provider zurück. Ihr Schlüssel passt, ich bin durch.

# Then don't stop. The Kittiwake is ten minutes off the reef, with ninety aboard.
line-lantern-ferry-due-2 = Dann weiter. Die Kittiwake ist zehn Minuten vor dem Riff, mit neunzig Seelen an Bord.

# She can't turn back in this sea, and she can't find the channel without you.
line-lantern-ferry-due-3 = Bei dieser See kann sie nicht umkehren, und ohne Sie findet sie die Fahrrinne nicht.

# Cut by hand, by night, and not a hair of play in them.
line-lantern-good-fit-1 = Von Hand gefeilt, bei Nacht, und kein Haarbreit Spiel darin.

# The tide's over the reef. I can't see her lantern.
line-lantern-light-gone-1 = Die Flut steht überm Riff. Ich sehe ihre Laterne nicht.

# Skerry, the ferry can see a hand lantern on the reef. It's her, isn't it?
line-lantern-small-light-1 = Skerry, die Fähre sieht eine Handlaterne auf dem Riff. Das ist sie, nicht wahr?

# That rock covers at high water. All those letters, and I never opened one. Please hurry.
line-lantern-small-light-2 = Bei Hochwasser ist der Fels überspült. All die Briefe, und keinen habe ich geöffnet. Bitte, schnell.

# Stand down, old thing. You only did as you were told.
line-lantern-stood-down-1 = Ruh dich aus, alter Knabe. Du hast ja nur gehorcht.

# The Warden lobs its charges slow and high, like an uncle at a picnic.
line-lantern-throwing-1 = Der Vogt wirft seine Granaten hoch und gemächlich, wie ein Onkel beim Picknick.

# Put a closed hand in the way, and it's yours for four seconds. Then give it back.
line-lantern-throwing-2 = Halt die geschlossene Hand hin, und sie gehört vier Sekunden dir. Dann gib sie zurück.

# I've been practising with net floats. I have never been so glad to live alone.
line-lantern-throwing-3 = Ich habe mit Netzkugeln geübt. Noch nie war ich so froh, allein zu leben.

# Relief, Harbour. If she has left any notes about the gearing, you may disregard them.
line-works-call-disregard-1 = Ablösung, hier Hafenamt. Etwaige Notizen der Wärterin zum Getriebe dürfen Sie außer Acht lassen.

# The matter was looked into. Just get that lamp lit.
line-works-call-disregard-2 = Die Sache wurde geprüft. Zünden Sie einfach die Lampe an.

# Relief, Harbour. I have been through my tray. There are three letters here, unopened.
line-works-call-reports-1 = Ablösung, hier Hafenamt. Ich habe meine Ablage durchgesehen. Hier liegen drei Briefe, ungeöffnet.

# Her figures look right. And the Kittiwake is little over twenty minutes out. Please be quick.
line-works-call-reports-2 = Ihre Zahlen scheinen zu stimmen. Und die Kittiwake kommt in gut zwanzig Minuten. Bitte beeilen Sie sich.

# Relief, Harbour. The Kittiwake is twenty-five minutes out.
line-works-call-time-1 = Ablösung, hier Hafenamt. Die Kittiwake kommt in 25 Minuten.

# Forty six. Forty seven. And no room for the last tooth.
line-works-echo-cogs-1 = Sechsundvierzig. Siebenundvierzig. Kein Platz für den letzten Zahn.

# Five spoiled. I have two blanks left, and I need two.
line-works-echo-cogs-2 = Fünf verdorben. Zwei Rohlinge habe ich noch, zwei brauche ich.

# Go away. I am working.
line-works-echo-cogs-3 = Geht weg. Ich arbeite.

# Forty seven. Forty eight.
line-works-echo-cogs-4 = Siebenundvierzig. Achtundvierzig.

# Oh, you beauty. Now once more, exactly the same.
line-works-echo-cogs-5 = Oh, du Prachtstück. Und nun noch einmal, ganz genauso.

# All hands, attend. The lamp is out, and it stays out until it is mended.
line-works-echo-order-1 = Alle Mann herhören. Das Leuchtfeuer ist aus, und es bleibt aus, bis es heil ist.

# Let no one near it. No one, whoever they say they are.
line-works-echo-order-2 = Lasst niemanden heran. Niemanden, ganz gleich, wer es ist.

# Good. Now mind your backs, I want the lift.
line-works-echo-order-3 = Gut. Und nun Platz da, ich will zum Aufzug.

# Not me, you great kettles. I did not mean me.
line-works-echo-order-4 = Doch nicht mich, ihr Teekessel. Mich meinte ich nicht.

# No one. I did say no one.
line-works-echo-order-5 = Niemanden. Meine Worte.

# Harbour, the gear has slipped. My bright sector is lying on the reef.
line-works-echo-wireless-1 = Hafenamt, das Getriebe ist verrutscht. Mein heller Sektor liegt auf dem Riff.

# He read it perfectly. That is why he is on the rocks.
line-works-echo-wireless-2 = Er las es tadellos. Eben darum sitzt er auf den Felsen.

# I have put it in writing three times.
line-works-echo-wireless-3 = Sie haben es schon dreimal schriftlich.

# Right. Then I shall put it out.
line-works-echo-wireless-4 = Gut. Dann lösche ich es eben.

# That gear was passed in the spring. The skipper misread your light.
line-works-echo-wireless-5 = Das Getriebe wurde im Frühjahr geprüft. Der Kapitän las Ihr Feuer falsch.

# Put it in writing, and keep the lamp lit.
line-works-echo-wireless-6 = Das bitte schriftlich. Und die Lampe bleibt an.

# Up you get, old girl. That should free the lift.
line-works-engine-start-1 = Hoch mit dir, altes Mädchen. Nun sollte der Aufzug gehen.

# Padded all over, except the firebox. And that little door would come off on a boat hook.
line-works-lobby-feed-1 = Rundum gepolstert, bis auf die Feuerung. Und die kleine Klappe ginge mit dem Bootshaken ab.

# I rowed out tonight and took a bearing on my own light. It is eleven degrees out.
line-works-log-bearing-1 = Heute Nacht bin ich hinausgerudert und habe mein eigenes Feuer gepeilt. Elf Grad daneben.

# Two cogs in the drive have worn smooth, and the gear has slipped.
line-works-log-bearing-2 = Zwei Zahnräder im Antrieb sind abgewetzt, und das Getriebe ist verrutscht.

# The Provider steered by it, exactly as she should. Her crew got off, no thanks to me.
line-works-log-bearing-3 = Die Provider steuerte danach, ganz wie sie sollte. Die Leute kamen davon. Nicht mein Verdienst.

# Thirteenth night. I am behind the boiler. It is warm, and they never think to look here.
line-works-log-boiler-1 = Dreizehnte Nacht. Ich sitze hinter dem Kessel. Es ist warm, und hier sehen sie niemals nach.

# I have oiled every one of them for years. They are not wicked. They only listened to me.
line-works-log-boiler-2 = Jeden von ihnen habe ich jahrelang geölt. Sie sind nicht böse. Sie haben nur auf mich gehört.

# Which is more than Harbour did. Tinned peaches again.
line-works-log-boiler-3 = Was man vom Hafenamt nicht sagen kann. Wieder Dosenpfirsiche.

# Both cogs are cut, and they run sweetly. I shall get them up the tower tonight.
line-works-log-cogs-1 = Beide Zahnräder sind fertig und laufen wie Butter. Heute Nacht bringe ich sie auf den Turm.

# If you are following, you will want the lift, and the lift wants the engine.
line-works-log-cogs-2 = Wenn du mir folgst, brauchst du den Aufzug, und der Aufzug braucht die Maschine.

# Wheel on the steam main, then the levers as I have chalked them. Do not improvise.
line-works-log-cogs-3 = Handrad an die Dampfleitung, dann die Hebel, wie es in Kreide dasteht. Nicht improvisieren.

# I have locked the tower, in case Harbour sends someone to light it as it is. No offence.
line-works-log-gate-1 = Ich habe den Turm verschlossen, falls das Hafenamt ihn so anzünden lässt, wie er ist. Nichts für ungut.

# The key is aboard the Provider. Take the sea stair, and mind the tide.
line-works-log-gate-2 = Der Schlüssel ist auf der Provider. Nimm die Seetreppe und achte auf die Flut.

# If you will go all that way for it, you may be the sort who listens.
line-works-log-gate-3 = Wenn du dafür so weit gehst, bist du vielleicht jemand, der zuhört.

# She slept here. Two minutes from her own bed.
line-works-remark-bedroll-1 = Hier schlief sie. Zwei Minuten vom eigenen Bett.

# That is steam. Now, what has she chalked about these levers?
line-works-remark-levers-1 = Dampf ist da. Und was hat sie zu diesen Hebeln angeschrieben?

# Locked. And the key is aboard the Provider. The trawler. On the reef.
line-works-remark-locked-1 = Verschlossen. Und der Schlüssel ist auf der Provider. Dem Kutter. Auf dem Riff.

# Well. It is the one place that they would not go.
line-works-remark-locked-2 = Nun ja. Der einzige Ort, an den sie nicht gehen würden.

# No wheel on the steam main. No steam, no lift. Where would she have put it?
line-works-remark-no-wheel-1 = Kein Handrad an der Dampfleitung. Kein Dampf, kein Aufzug. Wo mag sie es haben?

# Rivet guns. Slow ones, though. I could bat that back with the hook.
line-works-watch-feed-1 = Nietkanonen. Aber langsame. Das könnte ich mit dem Haken zurückschlagen.

# And there is the lift. The only way up to the lamp.
line-works-watch-feed-2 = Und da ist der Aufzug. Der einzige Weg hinauf zur Lampe.

# Relief, Harbour. I have rung the skipper, to say that it was not his fault.
line-wreck-call-skipper-1 = Ablösung, hier Hafenamt. Ich habe den Kapitän angerufen: Ihn treffe keine Schuld.

# He was quiet for some time. Then he asked where he should send the socks.
line-wreck-call-skipper-2 = Er schwieg eine ganze Weile. Dann fragte er, wohin er die Socken schicken soll.

# Relief, Harbour. The Kittiwake is twenty minutes out, and the tide has turned.
line-wreck-call-tide-1 = Ablösung, hier Hafenamt. Die Kittiwake kommt in zwanzig Minuten, und die Flut setzt ein.

# I wrote that trawler off as master's error. It took me under a minute. Mind how you go.
line-wreck-call-tide-2 = Ich habe den Kutter als Kapitänsfehler verbucht. In kaum einer Minute. Geben Sie auf sich acht.

# One cap. One pipe. One letter to a Jean, not finished.
line-wreck-echo-bunks-1 = Eine Mütze. Eine Pfeife. Ein Brief an eine Jean, unvollendet.

# And this is the boy's bunk. There is a rock in it.
line-wreck-echo-bunks-2 = Und das ist die Koje des Jungen. Ein Fels steckt darin.

# He had gone up on deck to look at my light. He had never seen one.
line-wreck-echo-bunks-3 = Er war an Deck, um mein Feuer zu sehen. Er hatte noch nie eins gesehen.

# Harbour would put that down as a life saved.
line-wreck-echo-bunks-4 = Das Hafenamt würde das als Rettung verbuchen.

# Get up, Flett. Sulk when it is mended.
line-wreck-echo-bunks-5 = Auf, Flett. Schmoll, wenn es heil ist.

# Permission to come aboard, Provider. No. Nor would I.
line-wreck-echo-dredger-1 = Bitte an Bord kommen zu dürfen, Provider. Nein. Verständlich.

# Who let you out of the channel? You are meant to be shifting mud.
line-wreck-echo-dredger-2 = Wer hat dich aus der Fahrrinne gelassen? Du sollst Schlick schaufeln.

# All ears, and no eyelids. Shutter down. Let it come.
line-wreck-echo-dredger-3 = Ganz Ohr, und keine Lider. Blende zu. Kommen lassen.

# And up!
line-wreck-echo-dredger-4 = Und auf!

# Thirty years on the bottom, and nobody ever showed it a light. Poor brute.
line-wreck-echo-dredger-5 = Dreißig Jahre auf dem Grund, und nie hat ihm jemand ein Licht gezeigt. Armes Vieh.

# Full ahead. He never even slowed. Well, why would he?
line-wreck-echo-key-1 = Volle Fahrt. Er hat nicht mal gedrosselt. Warum auch?

# He had my light, square in that window.
line-wreck-echo-key-2 = Er hatte mein Feuer, mitten in dem Fenster.

# Harbour will send someone to light it just as it is. They will want this key.
line-wreck-echo-key-3 = Das Hafenamt schickt jemanden, der es so anzünden soll. Der braucht diesen Schlüssel.

# Then they can walk through her first, every plank, and see what it does.
line-wreck-echo-key-4 = Dann soll er erst durch dieses Schiff, Planke um Planke, und sehen, was es anrichtet.

# Wet to the knees, are you? Good. Now you may have it.
line-wreck-echo-key-5 = Nass bis an die Knie? Gut. Jetzt darfst du ihn haben.

# There goes the reef. It will have to be the gantry.
line-wreck-flood-1 = Das Riff ist weg. Dann bleibt nur die Laufbrücke.

# That is the tide coming in. And something is walking about in it.
line-wreck-hold-flooding-1 = Da kommt die Flut herein. Und irgendetwas geht darin umher.

# Keeper's log, aboard the Provider. Eleven tons of herring. The gulls think very highly of me.
line-wreck-log-buoys-1 = Logbuch, an Bord der Provider. Elf Tonnen Hering. Die Möwen halten große Stücke auf mich.

# The bar on the engine room takes three men. I use three dan buoys, and the tide does the lifting.
line-wreck-log-buoys-2 = Für den Riegel am Maschinenraum braucht es drei Mann. Ich nehme drei Bojen, und das Heben besorgt die Flut.

# The Dredgers will keep tidying them away. Stay on the dry boards. They can hear a wet foot.
line-wreck-log-buoys-3 = Die Bagger räumen sie immerzu weg. Bleib auf den trockenen Planken. Einen nassen Fuß hören sie.

# Keeper's log. I have been reading the skipper's. Ten past two, Skerry light bright, all well.
line-wreck-log-skipper-1 = Logbuch. Ich habe in dem des Kapitäns gelesen. Zehn nach zwei, Skerry-Feuer hell, alles wohl.

# Then he has ruled a line, very straight, ready for the next entry.
line-wreck-log-skipper-2 = Dann hat er einen Strich gezogen, ganz gerade, für den nächsten Eintrag.

# His owners want someone to blame. I have sent them my name. I was not using it.
line-wreck-log-skipper-3 = Die Reeder suchen einen Schuldigen. Ich gab ihnen meinen Namen. Ich brauche ihn ja nicht.

# There she lies. It is a long way to go for a door key.
line-wreck-remark-trawler-1 = Da liegt sie. Ein weiter Weg für einen Türschlüssel.
