package io.drover.ledger;

import io.drover.ledger.JumpTolerantClock.Checkpoint;
import io.drover.store.DataDirectory;
import io.drover.store.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Creates the {@link JumpTolerantClock} and saves its state in a file, so that a jump of the system clock is noticed
 * across a restart.
 */
@Component
final class ClockStateFile implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(ClockStateFile.class);

    private final Path file;
    private final JumpTolerantClock clock;

    ClockStateFile(Clock systemClock, DataDirectory dataDirectory, Database database, CallRepository calls) {
        file = dataDirectory.resolve("clock");
        Instant systemTime = systemClock.instant();
        Checkpoint last = read().map(checkpoint -> advanceToLastCall(checkpoint, calls, systemTime))
                .orElseGet(() -> initialCheckpoint(database, calls, systemTime));
        clock = new JumpTolerantClock(systemClock, System::nanoTime, last);
        save();
    }

    @Bean
    JumpTolerantClock clock() {
        return clock;
    }

    @Scheduled(fixedDelay = 10, timeUnit = TimeUnit.SECONDS)
    synchronized void save() {
        Checkpoint checkpoint = clock.checkpoint();
        try {
            Path temporaryFile = Files.writeString(
                    file.resolveSibling("clock.new"),
                    checkpoint.time() + "\n" + checkpoint.lastStep() + "\n" + checkpoint.steppedAt() + "\n");
            Files.move(temporaryFile, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            log.debug("The next start will go on from an earlier time", e);
        }
    }

    @Override
    public void close() {
        save();
    }

    private Optional<Checkpoint> read() {
        try {
            List<String> lines = Files.readAllLines(file);
            return lines.size() < 3
                    ? Optional.empty()
                    : Optional.of(new Checkpoint(
                            Instant.parse(lines.get(0)), Duration.parse(lines.get(1)), Instant.parse(lines.get(2))));
        } catch (IOException | DateTimeException e) {
            log.debug("The time at which this folder was last used is not known", e);
            return Optional.empty();
        }
    }

    /**
     * Moves the checkpoint forward to the latest call, because other replicas may have run while this one was stopped.
     */
    private static Checkpoint advanceToLastCall(Checkpoint checkpoint, CallRepository calls, Instant systemTime) {
        return calls.lastStartBefore(systemTime)
                .filter(checkpoint.time()::isBefore)
                .map(time -> new Checkpoint(time, checkpoint.lastStep(), checkpoint.steppedAt()))
                .orElse(checkpoint);
    }

    /**
     * Makes the checkpoint for a data directory that has none. It takes the system's time, unless both a shared ledger
     * and its database server contradict that. The time since the last call counts as a step, so that nothing is
     * deleted at once because of it.
     */
    private static Checkpoint initialCheckpoint(Database database, CallRepository calls, Instant systemTime) {
        Instant lastCall = calls.lastStartBefore(TimeRange.ALL_TIME.to()).orElse(systemTime);
        Duration idle = Duration.between(lastCall, systemTime);
        if (database.isShared() && !JumpTolerantClock.isOrdinaryStep(idle)) {
            Instant databaseTime = database.jdbc()
                    .sql("SELECT now()")
                    .query(OffsetDateTime.class)
                    .single()
                    .toInstant();
            if (!JumpTolerantClock.isOrdinaryStep(Duration.between(databaseTime, systemTime))) {
                return Checkpoint.at(databaseTime);
            }
        }
        return new Checkpoint(systemTime, idle, systemTime);
    }
}
