package io.drover.testing;

import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import reactor.blockhound.BlockHound;
import reactor.blockhound.BlockingOperationError;

/**
 * Fails a test in which an event loop blocked, and a class in which a buffer leaked. JUnit finds it as a service, so
 * it watches every test.
 */
public final class Guards implements AfterEachCallback, AfterAllCallback {
    /** Recorded and not thrown, since a gateway is built to survive what is thrown. */
    private static final Queue<Throwable> BLOCKED = new ConcurrentLinkedQueue<>();

    static {
        Awaitility.setDefaultPollDelay(Duration.ZERO);
        Awaitility.setDefaultPollInterval(Duration.ofMillis(10));
        Awaitility.doNotCatchUncaughtExceptionsByDefault();
        BlockHound.builder()
                .loadIntegrations()
                // A class is read from its jar once, by whichever thread needs it first.
                .allowBlockingCallsInside("java.lang.ClassLoader", "loadClass")
                // Lettuce sets TLS up on its own loop, and /dev/urandom never waits.
                .allowBlockingCallsInside("sun.security.provider.NativePRNG", "engineNextBytes")
                // Lettuce counts a connection's writers under a lock, which two loops may reach at the same moment.
                .allowBlockingCallsInside("io.lettuce.core.protocol.SharedLock", "incrementWriters")
                .blockingMethodCallback(method -> BLOCKED.add(new BlockingOperationError(method)))
                .install();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        checkNothingBlocked();
    }

    @Override
    public void afterAll(ExtensionContext context) {
        // Finding leaks takes a full collection, which only the tests that use sockets are worth.
        if (GatewayTest.class.isAssignableFrom(context.getRequiredTestClass())) {
            checkNothingLeaked();
        }
    }

    static void checkNothingBlocked() {
        Throwable first = BLOCKED.poll();
        BLOCKED.clear();
        if (first != null) {
            throw new AssertionError("An event loop blocked", first);
        }
    }

    static void checkNothingLeaked() {
        List<String> leaks = LeakRecorder.collect();
        if (!leaks.isEmpty()) {
            throw new AssertionError("A buffer leaked: " + leaks.get(0));
        }
    }
}
