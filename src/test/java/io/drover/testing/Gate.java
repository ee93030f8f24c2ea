package io.drover.testing;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Holds a {@link Script} at one point until the test opens it. */
public final class Gate {
    private final CountDownLatch opened = new CountDownLatch(1);

    public void open() {
        opened.countDown();
    }

    boolean opensWithin(Duration time) throws InterruptedException {
        return opened.await(time.toMillis(), TimeUnit.MILLISECONDS);
    }
}
