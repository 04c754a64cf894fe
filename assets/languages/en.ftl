### The interface, in English. docs/languages.md has the format.

## The language itself

language-name = English
language-decimal-point = .

## The menu's titles

title-game = Skerry
title-paused = Paused
title-fell = You fell
title-won = Well kept
title-lost = The lamp stays dark
title-watch-over = Watch over
title-your-way = Your way
title-gunners = Gunners
title-scores = Scores
title-levels = Levels
title-saves = Saves
title-save = Save
title-load = Load
title-welcome = Welcome
title-height = Your height
title-hand = Your hand
title-help = Your needs
title-comfort = Comfort
title-controls = Controls

## The menu's text

page-opening = The great lamp is dark, and the night ferry is due.
page-rest =
    A few minutes' rest helps.
    The game will wait.
page-astray =
    You are out of bounds.
    Step back to see again.
page-lives-left = Lives left: { $lives }
page-behind-you = { $level } is behind you.
page-struck-down = Struck down by the { $enemy }.
page-drowned = The sea took you.
page-hazard =
    You stood in harm's way.
    Keep outside a dashed line.
page-reckoning =
    The lamp is lit, and the ferry is safe.
    Time { $time }   Score { $score }
    Echoes { $echoes } of { $all_echoes }   Logs { $logs } of { $all_logs }
page-any-means =
    By any means. It can also be done
    unseen, without a fall,
    or without a flare.
page-no-flare = Not a flare fired
page-never-fell = Never fell
page-unseen = Unseen in { $some } of { $all } chapters
page-ways-of-felling = Felled them in { $ways } ways
page-standing =
    Score { $score }, in wave { $wave }
    { $verdict }
    Seed { $seed }
page-best = Your best on { $difficulty }: { $score }
page-best-yet = Your best yet on { $difficulty }
page-gunners =
    Friends at a screen can lob foam.
    It slows, and does no harm.
page-slow-anyone = They can slow anyone, you too.
page-slow-enemies = They can slow only enemies.
page-hosting =
    { $command }
    Code { $code }
page-gunner-score = { $name }: { $helped } for you, { $hindered } against
page-nobody = Nobody has joined yet.
page-levels =
    Each starts afresh, with no score.
    Your story is kept as it is.
page-saves = The game saves itself as you play.
page-slots = What a slot held can still be loaded.
page-load = This run is kept too.
page-posture =
    Point at an answer and pull the trigger.
    How will you play?
page-height = Stand or sit as you will play, and look straight ahead.
page-hand = Which hand should hold the pistol?
page-help = Would any of these help? Captions put sounds into words.
page-comfort =
    If you are new to VR, choose gentle.
    All of this can be changed later.
page-dial-wheel =
    Roll the wheel to choose,
    and click to answer.
page-dial-wrist =
    Look at your wrist. Flick a stick left
    or right, and pull a trigger to answer.

    The menu button lets you
    go back or stop.
page-replay =
    { $now } of { $whole }, at { $speed }×.
    Flick a stick forward to go to the player.
    The menu button hides this.

## Buttons

button-begin = Begin
button-tutorial = Begin with the tutorial
button-continue = Continue: { $progress }
button-your-story = Your story: { $progress }
button-resume = Resume
button-gentler = Use gentler motion
button-skip-tutorial = Skip the tutorial
button-skip-scene = Skip this scene
button-carry-on = Carry on
button-your-way = Your way, and the credits
button-credits = Credits
button-play-again = Play again
button-try-again = Try again
button-watch = Stand the night watch
button-another-watch = Stand another
button-settings = Settings
button-saves = Saves and levels
button-gunners = Harbour gunners
button-fitting = Find how you like to move
button-quit = Quit
button-back = Back
button-more = More
button-enemies-only = Let them slow enemies only
button-slow-me = Let them slow me too
button-keep-to-enemies = Keep them to enemies
button-take-post = Take the post from this PC
button-give-post = Give the post to this PC
button-host = Host over the network
button-stop-hosting = Stop hosting
button-scores = Scores
button-send-away = Send them away
button-save-in-slot = Save in a slot
button-load = Load
button-mark = Mark this moment
button-levels = Levels
button-restart = Start this level again
button-save = { $name }: { $progress }
button-standing = Standing
button-seated = Seated
button-measure = Measure my height
button-measure-now = Measure my height now
button-right = Right
button-left = Left
button-go-on = Go on
button-setting = { $setting }: { $value }
button-gentle = Gentle: teleport
button-moderate = Moderate: dash
button-intense = Intense: walk and turn freely
button-more-keys = More keys ({ $number } of { $all })
button-restore-keys = Restore the usual keys
button-play = Play or pause
button-rewind = Back 10 s
button-next-mark = Next mark, scene or hit
button-speed = Change speed
button-take-over = Take over here

## Saves

slot-anchor = Anchor
slot-bell = Bell
slot-compass = Compass
slot-davit = Davit
save-empty = empty
save-broken = cannot be opened
save-progress = { $level }, { $minutes } min
save-minutes-ago = { $minutes } min ago
save-hours-ago = { $hours } h ago
save-days-ago = { $days } days ago

## The settings' tabs. A monitor has room for about six letters on each of its own.

tab-move = Move
tab-turn = Turn
tab-body = Body
tab-hands = Hands
tab-buttons = Buttons
tab-fit = Fit
tab-reach = Reach
tab-sight = Sight
tab-sound = Sound
tab-hearing = Hearing
tab-game = Game
tab-display = Display
tab-look = Look
tab-keys = Keys

## Settings

setting-preset = Preset
setting-locomotion = Move by
setting-walk-towards = Walk towards
setting-walk-speed = Walk, m/s
setting-run-speed = Run, m/s
setting-ramp-seconds = Speed ramp, s
setting-turn = Turn by
setting-snap-degrees = Snap, degrees
setting-turn-speed = Turn, degrees/s
setting-teleport-facing = Teleport facing
setting-smooth-teleport = Teleport too
setting-posture = Posture
setting-standing-eyes = Eyes standing, m
setting-seated-eyes = Eyes seated, m
setting-crouch = Crouch
setting-handedness = Main hand
setting-controllers = Controllers
setting-grip = Grip
setting-reload = Reload
setting-haptics = Haptics
setting-dead-zone = Stick dead zone
setting-hold-pitch = Tilt up, degrees
setting-hold-yaw = Turn in, degrees
setting-hold-roll = Roll in, degrees
setting-hold-forward = Forward, cm
setting-hold-up = Up, cm
setting-hold-inward = Inward, cm
setting-vignette = Vignette
setting-floor-grid = Floor grid
setting-brightness = Brightness
setting-text-size = Text size
setting-flashing = Flashing
setting-volume = Volume
setting-effects-volume = Effects
setting-voices-volume = Voices
setting-ambience-volume = Ambience
setting-music-volume = Music
setting-speakers = Speakers
setting-mono = Mono
setting-subtitles = Subtitles
setting-captions = Captions
setting-difficulty = Difficulty
setting-wind-up-stretch = Wind-ups, times
setting-wrist-page = Wrist shows
setting-refresh-rate = Refresh, Hz
setting-quality = Quality
setting-render-scale = Resolution
setting-submit-depth = Submit depth
setting-foveation = Foveation
setting-mirror = Window shows
setting-field-of-view = Field of view
setting-look-sensitivity = Sensitivity
setting-invert-look = Invert look
setting-full-screen = Full screen
setting-one-handed = One-handed play
setting-language = Language
setting-high-contrast = High contrast
setting-fire-button = Fire, pick
setting-grab-button = Grab
setting-run-button = Run
setting-menu-button = Menu
setting-swap-sticks = Swap sticks
setting-belt-up = Belt up, cm
setting-belt-forward = Belt forward, cm
setting-shoulders-forward = Shoulders, cm
setting-wrist-turn = Wrist, degrees

## Their values

value-off = off
value-on = on
value-gentle = gentle
value-moderate = moderate
value-intense = intense
value-teleport = teleport
value-dash = dash
value-smooth = smooth
value-head = head
value-hand = hand
value-snap = snap
value-about-face = about-face
value-real = real
value-button = button
value-standing = standing
value-seated = seated
value-left = left
value-right = right
value-both = both
value-one = one
value-hold = hold
value-toggle = toggle
value-automatic = automatic
value-full = full
value-limited = limited
value-story = story
value-normal = normal
value-hard = hard
value-eye = eye
value-chase = chase
value-scenes = scenes
value-gunner = gunner
value-low = low
value-high = high
value-runtime = runtime
value-system = system
value-trigger = trigger
value-grip = grip
value-stick = stick
value-menu = menu
value-face = A or X

## What a key can do

action-forward = Forward
action-left = Left
action-back = Back
action-right = Right
action-run = Run
action-crouch = Crouch
action-teleport = Teleport
action-fire = Fire, strike
action-reload = Reload
action-use = Use, fetch
action-grab = Grab
action-throw = Throw
action-pass = Swap hands
action-stow = Shoulder
action-pistol = Pistol
action-hook = Boat hook
action-lantern = Lantern
action-shutter = Shutter
action-guard = Parry
action-wrist = Read wrist
action-menu = Menu
action-turnleft = Turn left
action-turnright = Turn right
action-help = Controls card
action-mark = Mark a fault
action-simulator = Simulator

## Keys. Any other is `key-` and its English name, in lower case and with hyphens.

key-awaited = Press it…
key-none = no key
key-stick = Stick
key-left-click = Left click
key-right-click = Right click
key-middle-click = Middle click
key-space = Space
key-shift = Shift
key-controlleft = Ctrl
key-esc = Esc
key-tab = Tab
key-enter = Enter
key-up = Up
key-down = Down
key-left = Left
key-right = Right
key-start = Start
key-select = Select

## A controller's inputs, as OpenXR's paths name them

side-left = left
side-right = right
input-on-side = { $side } { $input }
input-either = { $one } or { $other }
input-button = button
input-stick = stick
input-thumbstick = thumbstick
input-trackpad = trackpad
input-trigger = trigger
input-squeeze = grip
input-menu = menu button
input-select = select button
input-system = system button
input-primary = primary button
input-secondary = secondary button

## The card of controls: what there is to do, and how. The game gives each `how-` its capital.

control-walk = Walk
control-run = Run
control-teleport = Teleport
control-turn = Turn
control-crouch = Crouch
control-grab = Grab
control-throw = Throw
control-fire = Fire
control-fire-pick = Fire, pick
control-use-pick = Use, pick
control-use-fetch = Use, fetch
control-reload = Reload
control-tools = Tools
control-hook = Boat hook
control-parry = Parry
control-shutter = Shutter
control-objective = Objective
control-wrist = Wrist
control-menu = Menu
control-card = This card
how-hold = Hold { $key }
how-left-stick = Left stick
how-walk-press = { $stick }. Press it in to run
how-walk-run = { $stick }. { $button } runs
how-stick-forward = { $stick } forward
how-stick-sideways = { $stick } sideways
how-stick-back = { $stick } back
how-pad-forward = { $stick }: press forward
how-pad-sideways = { $stick }: press sideways
how-pad-back = { $stick }: press back
how-teleport = { $push }, aim, and let go
how-reload = Dip pistol to belt
how-grab = { $button }. From afar, flick too
how-use = { $button }, pointing an empty hand
how-hook = Over your { $side } shoulder
how-wrist = Look at it
how-menu = { $button }, or tap the wrist
how-tap = Tap the wrist
how-bare-walk = Point two { $side } fingers
how-bare-teleport = Point two { $side } fingers, aim, and curl them
how-bare-turn = Point two { $side } fingers, and roll the wrist
how-bare-grab = Make a fist
how-bare-fire = Point the forefinger, and curl it
how-bare-use = Pinch, pointing an empty hand
how-bare-menu = Look at the wrist, and tap it

## Under the crosshair, on a monitor

use-hint = { $key }: { $verb }
use-take = Take
use-fit = Fit it
use-open = Open
use-shut = Shut
use-climb = Climb
use-wind = Wind
use-pull = Pull
use-press = Press

## The way back, from inside a wall

way-forward = Step forward
way-back = Step back
way-left = Step left
way-right = Step right

## The tutorial

step-move = Move
step-turn = Turn
step-glance = Glance
step-grab = Grab
step-pull = Pull
step-fire = Fire
step-reload = Reload
step-parry = Parry
step-shutter = Shutter
step-door = Door
step-leave = Leave
lesson-count = { $number } of { $all }. The menu can skip these.
lesson-leave = You are ready. Go out along the jetty. Warm light always marks the way on.
lesson-press = press the { $button }
lesson-squeeze = squeeze the { $button }
lesson-free-hand = Put the pistol at your hip first.
lesson-walk = Push the { $stick } to walk.
lesson-teleport = Push the { $stick } forward, aim at the floor, and let go.
lesson-teleport-button = Hold the { $button }, aim at the floor, and let go.
lesson-turn = Push the { $stick } sideways.
lesson-turn-body = Turn right round with your body.
lesson-glance = Look at the back of your { $side } wrist.
lesson-grab = Reach to the glowing bottle, and { $take }.
lesson-pull = Point an empty hand at the glowing float, and { $take }.
lesson-pull-flick = Point an empty hand at the glowing float, { $take }, and flick it back.
lesson-fire = Aim the pistol at the glowing tin, and pull the { $button }.
lesson-reload = After a shot, dip the pistol to the pouch on your belt.
lesson-parry = Over your { $side } shoulder, { $take }. As the Watchman swings, raise the hook across you.
lesson-shutter = With an empty hand at the lantern, or holding it, pull the { $button }.
lesson-door = Push the red door, or point an empty hand at it and pull the { $button }.
lesson-bare-walk = Point two fingers of your { $side } hand to walk.
lesson-bare-teleport = Point two fingers of your { $side } hand at the floor, and then curl them.
lesson-bare-turn = Point two fingers of your { $side } hand, and roll your wrist.
lesson-bare-grab = Reach to the glowing bottle, and make a fist.
lesson-bare-pull = Point an open hand at the glowing float, and pinch.
lesson-bare-fire = Aim the pistol at the glowing tin. Point your forefinger, and curl it.
lesson-bare-parry = Make a fist over your { $side } shoulder. As the Watchman swings, raise the hook across you.
lesson-bare-shutter = With an empty hand at the lantern, pinch.
lesson-bare-door = Push the red door, or point at it and pinch.
lesson-gamepad-walk = Push the left stick to walk.
lesson-gamepad-turn = Push the right stick, and look behind you.
lesson-mouse-turn = Move the mouse, and look behind you.
lesson-key-teleport = Hold { $key } to aim, and let go.
lesson-key-walk = Walk with { $keys }.
lesson-key-glance = Hold { $key } to read your wrist.
lesson-key-grab = Go up to the glowing bottle, and hold { $key }.
lesson-key-pull = Look at the glowing float, and press { $key }.
lesson-key-fire = { $draw } draws the pistol. Shoot the glowing tin with { $key }.
lesson-key-reload = After a shot, press { $key }.
lesson-key-parry = { $draw } takes the boat hook. Go up to the Watchman, and hold { $key } as it swings.
lesson-key-shutter = Press { $key } to work the lantern's shutter.
lesson-key-door = Go up to the red door, and press { $key }.

## The wrist's gauges

gauge-flares = Flares { $loaded } + { $spare }
gauge-lives = Lives { $lives }
gauge-score = Score { $score }
gauge-enemies = Automata { $count }
gauge-hunted = Hunted
gauge-dark = ● Dark
gauge-dim = ◐ Dim
gauge-lit = ○ Lit
gauge-code = Code { $code }
gauge-no-gunners = No gunners are let in
gauge-sides = For you : against
gauge-frame-times =
    CPU { $cpu } of { $cpu_budget } ms
    GPU { $gpu } of { $gpu_budget } ms
    Served { $served }  Level { $level }
gauge-your-answer = Your answer

## Notices, on the wrist

notice-checkpoint = Checkpoint reached
notice-marked = This moment is marked
notice-returned = What you left is back where it was
notice-key-returned = The key is at your shoulder
notice-locked = It is locked. Find its key
notice-key-not-in = Put the key in the lock, and turn it
notice-needs-hook = That wants the boat hook
notice-bolted = Bolted while they hunt you. Hide or fight
notice-not-yet = It will not move yet
notice-no-flares = No flares. The boat hook is on your back
notice-reload = Reload: dip the pistol to your belt pouch
notice-reload-key = Press { $key } to reload
notice-controller-lost = The other controller cannot be seen
notice-foamed = Slowed by foam
notice-gentler = Pause for gentler motion, or a break
notice-break = Pause if you would like a break
notice-no-sound = No sound device. Try captions.
notice-code = Gunners' code: { $code }
notice-joined = { $name } has joined
notice-left = { $name } has left
notice-cannot-host = Cannot host. The log says why
notice-stand-ready = Stand ready. Vary your ways to score more
notice-wave = Wave { $wave }. Score { $score }, variety ×{ $variety }
notice-wave-goal = Wave { $wave }: { $goal }
notice-wave-over = Wave { $wave } is seen off. Score { $score }
notice-loaded = Loaded
notice-taken-over = You have the controls
notice-saved-as = Saved as { $name }
notice-unsaved = Not saving. Is the disk full?
notice-not-saved = Not saved. Is the disk full?
notice-settings-unsaved = Settings were not saved. The log says why
notice-newer-save = That save is from a newer Skerry
notice-cannot-open = That cannot be opened. The log says why
notice-damaged = Damaged: about { $seconds } s of play are lost
notice-cut-off = Cut off: any play after { $time } is lost
notice-from-checkpoint = This level has changed. You go on from a checkpoint
notice-from-start = This level has changed. You go on from its start
notice-from-next-chapter = The story has changed. You go on from its next chapter
notice-reloaded = Reloaded
notice-faulty-edit = That edit has a fault. See the window or the log
notice-broken-level = A mod's level is broken. The log says why
notice-mod-left-out = The mod { $name } is left out.
notice-mod-misplaced = The mod { $name } is in the wrong folder.
notice-settings-unread = settings.toml cannot be read.
notice-settings-fault = settings.toml has a fault on line { $line }.
notice-log-why = The log says why.
notice-log-more = The log has more.
notice-no-refresh-rate = This headset does not offer that refresh rate
notice-no-picture = This headset cannot show that picture
notice-keep-up = Keep up with the light
notice-course-loading = The course is still loading
notice-no-fitting = The fitting cannot start. The log says why

## The boathouse's slates

slate-chapters = Chapters { $some } of { $all }
slate-feats = Feats { $some } of { $all }
slate-echoes = Echoes { $some } of { $all }
slate-logs = Logs { $some } of { $all }
slate-best =
    Best { $score }
    Wave { $wave }, { $difficulty }
slate-no-watch =
    None stood yet.
    See Levels

## Trials, the fitting and replays

heading-replay = Replay
heading-trial = A trial
heading-fitting = A fitting
heading-instructions = What to do
heading-page = { $title }, { $number } of { $all }
heading-question = A question
heading-item = { $number } of { $all }
heading-part = Part { $number } of { $all }
heading-practice = Practice
heading-stand = Keep still
heading-first-look = First look
heading-second-look = Second look
heading-which = Which?
heading-rest = Rest
heading-paused = Paused
heading-stop = Stop?
heading-stopped = Stopped
heading-keep = Which will you keep?
heading-best = Your best
heading-thanks = Thank you
trial-fitting =
    Try five ways of moving, gentlest first. Rate each, and keep the one that suits you.

    It takes about { $minutes } min, and stops early if you feel at all sick.
trial-follow =
    Follow the light.
    The card beside you has the controls.
trial-practice = This does not count.
trial-way = Way { $number } of { $all }.
trial-stand =
    Keep your feet still and your arms
    down, and look at the light for { $seconds } s.
trial-look =
    Turn your head from side to side,
    and watch how steady the world is.
trial-which =
    In which look did the world lag more?
    If you cannot tell, guess.
trial-rest =
    You may take the headset off.
    The next part can begin in { $seconds } s.
trial-may-stop = You may stop at any time.
trial-held = The operator has paused the trial.
trial-no-reason =
    You need give no reason.
    You cannot carry on afterwards.
trial-stopped =
    Take the headset off if you feel unwell.
    Your answers so far are kept.
trial-fitting-stopped =
    Your settings are as they were.
    A few minutes' rest helps.
trial-best-first = The one you liked best is first.
trial-keep =
    Keep the settings that you rated best,
    for playing the game?
trial-done =
    Wait until you feel well
    before you drive or cycle.
button-next = Next
button-agree = I agree to take part
button-decline = No, thank you
button-not-now = Not now
button-go-back = Go back
button-enough = That is enough
button-stop-trial = Stop the trial
button-really-stop = Yes, stop
button-do-not-stop = No, carry on
button-change-rating = Change my last rating
button-wrong-rating = I gave the wrong rating
button-closing-questions = Answer the closing questions
button-first = The first
button-second = The second
button-keep = Keep them
button-keep-mine = Leave mine as they are
button-finish = Finish

## The window, while there is no headset

window-waiting = Waiting for your headset
window-plug-in =
    Plug it in or connect it, and put it on.
    Skerry will then start by itself.
window-desktop = Play on the desktop (Enter)
window-quit = Quit (Escape)
window-runtime = Your OpenXR runtime is { $name }.
window-headset-gone = The headset is not connected
window-paused = The game is paused, and will go on when the headset comes back.

## A harbour gunner's screen

gunner-keeper = Keeper
gunner-ready = Ready
gunner-reloading = Reloading: { $seconds } s
gunner-blocked = Something is in the way
gunner-too-close = Too close to the mortar
gunner-too-far = Out of range
gunner-unwelcome = The player can let you in, under Harbour gunners in their menu
gunner-stopped = Play has stopped
gunner-rejoining = The link has dropped. Rejoining…
gunner-enemies-only = Foam slows only the automata
gunner-anyone = Foam slows the automata and the keeper
gunner-score = { $name }: { $helped } for the keeper, { $hindered } for the automata
gunner-help = Mouse or { $steering } aims  ·  { $fire } fires  ·  { $find } finds the keeper  ·  Wheel zooms  ·  { $mouse }
gunner-take-mouse = Click to take the mouse
gunner-free-mouse = { $key } frees the mouse
