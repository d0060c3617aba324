"""Runs a game in the window, and pauses, steps, fast-forwards and rewinds it."""

from dataclasses import replace

from chip8.machine.engine import COMPILED, describe_core
from chip8.machine.faults import MachineError
from chip8.machine.machine import Machine, seed_or_random
from chip8.machine.script import Script
from chip8.player.game import pacing
from chip8.player.game.config import GameConfig
from chip8.player.game.flags import FlagKeeper
from chip8.player.game.inspection import Host, Past, StepKind
from chip8.player.game.playthrough import Playthrough
from chip8.player.game.slots import SaveSlots
from chip8.player.output.flicker import FRAMES_AHEAD
from chip8.player.screens.dialogs import FaultDialog
from chip8.player.window import GameWindow
from chip8.storage.saves import RESUME, Saved, Storage
from octo.errors import InputError

FAST_FORWARD = 5  # Times the normal speed.
_TICKS_PER_REWIND = 2  # Snapshots are four frames apart, so this is twice the normal speed.
_STEP_KINDS: dict[str, StepKind] = {"step": "step", "step_over": "over", "step_out": "out"}

# A frame runs in slices, so that the window answers however long the frame takes.
_SLICE = pacing.instructions_in(1)
_WORK_SECONDS = 0.04
_TOO_SLOW = 0.9
_REPLAY_SECONDS = 2.0  # The window stands still meanwhile.


class GameRunner:
    def __init__(self, config: GameConfig, window: GameWindow, host: Host) -> None:
        game, self.config = config.game, config
        storage = Storage(game.input.rom, game.settings.earlier_versions, game.identity)
        self._flags = FlagKeeper(storage, window.show_error)
        self._inspector = host.inspector_for(game)
        self.shows_monitors = False
        self.paused = False
        self.inspecting = False
        self.problem: InputError | None = None  # A fault, or a halt that looks like one.
        self._has_source = game.input.program is not None  # Only then is a fault the user's to fix.
        self._window = window
        self._keypad = window.controls.keypad
        self._report = host.report
        self._reason = ""  # Why the game last stopped.
        self._frames_owed = 0
        self._rewind_ticks = 0
        self._mentioned_overflow = False
        self._seek_status = ""  # What shows during fast-forward and rewinding.
        self._speedometer = pacing.Speedometer()
        self.play = Playthrough(game, self._flags, self._take_new_machine)
        self.slots = SaveSlots(storage, self.play, host.say)

    def close(self, *, resumable: bool) -> None:
        self._flags.close()
        if resumable:
            self._window.attempt(self.slots.save_for_resuming)

    def take_over(self, earlier: "GameRunner", *, in_place: bool) -> str:
        """Replace the runner of the game's last version. Returns why `in_place` failed, if so."""
        self.shows_monitors, self.slots.slot = earlier.shows_monitors, earlier.slots.slot
        if not in_place:
            return ""
        failure = self.play.catch_up_with(earlier.play, _SLICE, pacing.time_limit(_REPLAY_SECONDS))
        self.paused = earlier.paused and not (failure or earlier.inspecting)
        return failure

    @property
    def running(self) -> bool:
        is_stopped = self.paused or self.problem or self._rewind_ticks
        return not (is_stopped or self._window.screens.stops_game)

    @property
    def busy(self) -> bool:
        return self._frames_owed > 0

    def tick(self, frames_due: int) -> None:
        self._seek_status = ""
        is_covered = self._window.screens.stops_game
        if is_covered or self._window.controls.is_held("rewind"):
            self._frames_owed = 0
            self._speedometer.restart()
            if not is_covered:
                self._rewind(frames_due)
        else:
            self._go_forward(frames_due)
        self._flags.tick()

    def show(self) -> None:
        machine, monitored = self.play.machine, self.shows_monitors or self.inspecting
        is_wanted = self.inspecting or self._has_source
        self._window.show(
            machine,
            self._status(),
            running=self.running,
            inspection=self._inspector.inspect(machine) if self.inspecting else None,
            monitors=self._inspector.monitors(machine) if monitored else (),
            report=str(self.problem or "") if is_wanted else "",
        )

    def run_command(self, command: str) -> None:
        """Raises InputError if a state cannot be read or written."""
        notify, machine = self._window.notify, self.play.machine
        match command:
            case "pause" if self.paused:
                self._continue()
            case "pause":
                self._pause("Paused", inspect=self.inspecting)
            case "interrupt" if self.inspecting:
                self._continue()
            case "interrupt":
                self._pause("Interrupted", inspect=True)
            case "next_frame":
                owed = self._frames_owed + 1 if self.paused else 1
                self._pause(f"Frame {machine.frames + owed:,}", inspect=self.inspecting)
                self._frames_owed = owed
            case "step" | "step_over" | "step_out":
                self._step(_STEP_KINDS[command])
            case "monitors" if not self._inspector.monitors(machine):
                notify("This program has no :monitor")
            case "monitors":
                self.shows_monitors = not self.shows_monitors
                notify(f"Monitors {'on' if self.shows_monitors else 'off'}")
            case "slower" | "faster" | "normal_speed" if machine.platform.counts_cycles:
                hint = self._window.controls.keymap.hints({"fast_forward": "fast-forward"})
                notify(f"A COSMAC VIP runs at its own speed.     {hint}")
            case "slower" | "faster" | "normal_speed":
                notify(self.config.step_speed(command))
            case "reset":
                self.play.reset(seed_or_random(self.config.overrides.seed))
                notify("Reset")
            case "next_slot":
                notify(self.slots.choose_next())
            case "save_state":
                notify(self.slots.save(self.slots.slot))
            case "load_state":
                notify(self.slots.load(self.slots.slot))
            case "front":
                self.play.take_newer_flags()
            case "resume":
                notify(self.slots.load(RESUME))

    def bring_back(self, earlier: Saved) -> str:
        """Load an earlier state, or start again with earlier flags. Returns what to tell."""
        if not earlier.is_flags:
            return self.slots.restore(earlier, "earlier", "Brought back the earlier state")
        self._flags.save(Saved(earlier.content, self.slots.storage.sha1), seen=b"")
        self.run_command("reset")
        return "Brought back the earlier scores"

    def _status(self) -> str:
        machine = self.play.machine
        if self._seek_status:
            return self._seek_status
        if self.problem and self.play.fault:
            return "Fault"
        if self.problem and self._has_source:
            return "Halted"
        if machine.halted:
            return "The program has ended"
        if self.inspecting and not self.paused:
            return "Waiting for a key" if machine.waiting else "Running"
        if self.paused:
            return self._reason
        if self._speedometer.share < _TOO_SLOW:
            cause = "" if COMPILED else f" ({describe_core()})"
            return f"Running at {self._speedometer.share:.0%} of full speed{cause}"
        return ""

    def _pause(self, reason: str, *, inspect: bool) -> None:
        self.paused, self.inspecting, self._reason = True, inspect, reason
        if inspect:
            self._window.screens.close(FaultDialog)
        self._frames_owed = 0
        self._inspector.aim(self.play.machine, None)

    def _continue(self) -> None:
        self.paused = self.inspecting = False
        self._inspector.aim(self.play.machine, None)
        self._keypad.settle(self.play.machine.keys)

    def _step(self, kind: StepKind) -> None:
        if not self.inspecting or self.problem or self.play.machine.halted:
            self._pause("Interrupted", inspect=True)
            return
        self._inspector.aim(self.play.machine, kind)
        self.paused = False
        self._frames_owed = 1
        self._run_frames(audible=False)  # At once, so that none of several quick steps is lost.

    def _take_new_machine(self, machine: Machine) -> None:
        self._window.screens.close(FaultDialog)
        if self.problem:
            self.problem = None
            self.paused = self.inspecting = False
        self.inspecting &= self.paused
        self._reason = "Paused"
        self._frames_owed = 0
        self._keypad.settle(machine.keys)

    def _go_forward(self, frames_due: int) -> None:
        if self._rewind_ticks:
            self._rewind_ticks = 0
            self._keypad.settle(self.play.machine.keys)
        speed = 1
        if self.running and self._window.controls.is_held("fast_forward"):
            speed, self._seek_status = FAST_FORWARD, "Fast-forward"
        frame_rate = self.play.machine.platform.frame_rate
        if self.running:
            most = speed * (int(pacing.CATCH_UP_SECONDS * frame_rate) + 1)
            self._frames_owed = min(self._frames_owed + speed * frames_due, most)
        # A machine that cannot keep up would stutter, so it plays silently.
        keeps_up = self._speedometer.share >= _TOO_SLOW
        frames = self._run_frames(audible=self.running and speed == 1 and keeps_up)
        if self.running and (self.busy or not keeps_up):
            self._speedometer.add(frames / frame_rate)
        else:
            self._speedometer.restart()

    def _rewind(self, ticks: int) -> None:
        for _ in range(ticks):
            if self._rewind_ticks % _TICKS_PER_REWIND == 0:
                self.play.rewind()
            self._rewind_ticks += 1
        has_past = self.play.history.entries
        self._seek_status = "Rewinding" if has_past else "Rewound as far as it goes"

    def _run_frames(self, *, audible: bool) -> int:
        """Run the frames that are owed, until the window needs its turn. Returns how many ended."""
        play, window = self.play, self._window
        deadline = pacing.now() + _WORK_SECONDS
        frames = 0
        # Like the sound, looking ahead is only for play at full speed. It must also fit in a slice.
        steady = audible and FRAMES_AHEAD * play.machine.ipf <= _SLICE
        while self._frames_owed and not self.problem:
            was_halted = play.machine.halted
            try:
                stop = play.advance(self._inspector, _SLICE, window.key_events)
            except MachineError as error:
                if not self._enlarge_guess(error):
                    self._explain()
                break
            if not play.in_frame:
                frames += 1
                self._frames_owed -= 1
                window.frame_ended(play.machine, audible=audible, steady=steady)
            if stop:
                self._pause(stop, inspect=True)
            if play.machine.ran_off and not was_halted:
                self._explain()
            if pacing.now() > deadline:
                break
        if play.machine.dropped_a_call and not self._mentioned_overflow:
            self._mentioned_overflow = True
            window.notify("The game's calls overflowed its stack. It plays on.")
        if self.problem:
            self._frames_owed = 0
        return frames

    def _enlarge_guess(self, fault: MachineError) -> bool:
        """If the guessed platform lacks the instruction, go on with one that has it."""
        play, config = self.play, self.config
        if not (larger := play.game.larger_guess(fault, play.machine.platform)):
            return False
        config.overrides = replace(config.overrides, larger_guess=larger)
        config.resolve_again()
        platform = config.game.settings.platform
        # A VIP cannot take over a running game, so there the new settings start it afresh.
        if not platform.counts_cycles:
            play.game = config.game
            play.restore(Saved(play.machine.moved_to(platform).snapshot(), play.session.sha1))
            self._window.configure(config.game.settings)
        self._window.notify(f"This game needs {platform.title}, and now runs on it")
        return True

    def _explain(self) -> None:
        """Report a fault, or a halt on empty memory. A cause that lies far back is left out."""
        machine, fault = self.play.machine, self.play.fault
        poll = pacing.time_limit(_REPLAY_SECONDS)
        try:
            problem = self._inspector.explain(machine, fault, self.play.past(), poll)
        except TimeoutError:
            no_past = Past([machine.snapshot()], Script())
            problem = self._inspector.explain(machine, fault, no_past, lambda: None)
        if problem:
            self.problem = problem
            self.inspecting = bool(fault) and (self._has_source or self.inspecting)
            self._report(problem)
        if fault and not self.inspecting:
            self._window.screens.push(FaultDialog(fault, self._window.queue))
