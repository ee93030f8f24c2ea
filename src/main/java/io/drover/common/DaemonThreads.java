package io.drover.common;

import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** Makes threads that do not keep the process from ending. Each is named by a prefix and a number. */
public final class DaemonThreads {
    private DaemonThreads() {}

    public static ThreadFactory factory(String namePrefix) {
        CustomizableThreadFactory factory = new CustomizableThreadFactory(namePrefix);
        factory.setDaemon(true);
        return factory;
    }

    public static ThreadPoolExecutor fixedPool(String namePrefix, int threads) {
        return (ThreadPoolExecutor) Executors.newFixedThreadPool(threads, factory(namePrefix));
    }
}
