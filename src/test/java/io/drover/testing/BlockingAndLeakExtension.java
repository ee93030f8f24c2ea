package io.drover.testing;

import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import reactor.blockhound.BlockHound;
import reactor.blockhound.BlockingMethod;
import reactor.blockhound.BlockingOperationError;

/**
 * Fails a test in which an event loop blocked, and a test class in which a buffer leaked. JUnit loads this extension as
 * a service, so it applies to every test. {@link LibraryLocks} lists the waits that are excused.
 */
public final class BlockingAndLeakExtension implements AfterEachCallback, AfterAllCallback {
    /** Blocking calls are recorded and not thrown, because the gateway would catch the error and carry on. */
    private static final Queue<Throwable> BLOCKING_CALLS = new ConcurrentLinkedQueue<>();

    private static final int MAX_REPORTED_FRAMES = 16;

    static {
        Awaitility.setDefaultPollDelay(Duration.ZERO);
        Awaitility.setDefaultPollInterval(Duration.ofMillis(10));
        Awaitility.doNotCatchUncaughtExceptionsByDefault();
        BlockHound.builder()
                .loadIntegrations()
                // A class is read from its jar once, by whichever thread needs it first.
                .allowBlockingCallsInside("java.lang.ClassLoader", "loadClass")
                // Lettuce sets up TLS on its own event loop, and a read of /dev/urandom never waits.
                .allowBlockingCallsInside("sun.security.provider.NativePRNG", "engineNextBytes")
                .blockingMethodCallback(BlockingAndLeakExtension::record)
                .install();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        checkNothingBlocked();
    }

    @Override
    public void afterAll(ExtensionContext context) {
        // Finding leaks takes a full garbage collection, which is worth its time only for tests that use sockets.
        if (GatewayTest.class.isAssignableFrom(context.getRequiredTestClass())) {
            checkNothingLeaked();
        }
    }

    private static void record(BlockingMethod method) {
        Throwable blocked = new BlockingOperationError(method);
        if (!LibraryLocks.excuses(framesOf(blocked).toList())) {
            BLOCKING_CALLS.add(blocked);
        }
    }

    private static Stream<String> framesOf(Throwable blocked) {
        return Stream.of(blocked.getStackTrace())
                .map(frame -> frame.getClassName() + "." + frame.getMethodName())
                .dropWhile(frame -> frame.startsWith(BlockingAndLeakExtension.class.getName() + ".")
                        || frame.startsWith("reactor.blockhound."));
    }

    static void checkNothingBlocked() {
        Throwable first = BLOCKING_CALLS.poll();
        BLOCKING_CALLS.clear();
        if (first != null) {
            // The frames go on one line, because a build's summary shows only the first line.
            throw new AssertionError(
                    "An event loop blocked in "
                            + framesOf(first).limit(MAX_REPORTED_FRAMES).collect(Collectors.joining(" < ")),
                    first);
        }
    }

    static void checkNothingLeaked() {
        List<String> leaks = LeakRecorder.collect();
        if (!leaks.isEmpty()) {
            throw new AssertionError("A buffer leaked: " + leaks.get(0));
        }
    }
}
