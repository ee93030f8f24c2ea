package io.drover;

import java.lang.management.ManagementFactory;
import java.util.concurrent.TimeUnit;
import javax.management.JMException;
import javax.management.ObjectName;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Periodically returns free native memory to the operating system. Otherwise glibc keeps what the
 * JIT compiler has freed, which is about a tenth of the process's memory.
 */
@Component
final class NativeHeapTrimmer {
    private static final Logger log = LoggerFactory.getLogger(NativeHeapTrimmer.class);

    @Scheduled(fixedDelay = 10, initialDelay = 10, timeUnit = TimeUnit.SECONDS)
    void trim() {
        try {
            ManagementFactory.getPlatformMBeanServer()
                    .invoke(
                            new ObjectName("com.sun.management:type=DiagnosticCommand"),
                            "systemTrimNativeHeap",
                            null,
                            null);
        } catch (JMException e) {
            log.trace("This JVM cannot trim its native heap", e);
        }
    }
}
