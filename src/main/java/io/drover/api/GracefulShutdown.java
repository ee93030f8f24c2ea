package io.drover.api;

import io.drover.config.LiveConfig;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.web.server.context.WebServerApplicationContext;
import org.springframework.context.ApplicationContext;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;

/** On SIGTERM, takes no new connections and lets open calls run on for up to {@code drain-timeout}. Spring's own graceful shutdown comes after it has stopped all scheduled work, and those calls still need the ledger and their leases. */
@Component
final class GracefulShutdown {
    private static final Logger log = LoggerFactory.getLogger(GracefulShutdown.class);

    private final ApplicationContext context;
    private final LiveConfig config;

    GracefulShutdown(ApplicationContext context, LiveConfig config) {
        this.context = context;
        this.config = config;
    }

    /** Readiness is down by now. */
    @EventListener
    @Order(Ordered.HIGHEST_PRECEDENCE)
    void drain(ContextClosedEvent event) throws InterruptedException {
        if (!event.getApplicationContext().equals(context)
                || !(context instanceof WebServerApplicationContext web)
                || web.getWebServer() == null) {
            return;
        }
        Duration timeout = config.current().settings().drainTimeout();
        CountDownLatch idle = new CountDownLatch(1);
        web.getWebServer().shutDownGracefully(result -> idle.countDown());
        if (!idle.await(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
            log.warn("Calls that were still open after drain-timeout are cut, and billed as estimates");
        }
    }
}
