package io.drover.api;

import io.drover.config.ConfigSnapshot;
import io.drover.config.LiveConfig;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** Logs the addresses of Drover and its dashboard, and the configuration's warnings once start-up is complete. */
@Component
class StartupMessage {
    private static final Logger log = LoggerFactory.getLogger(StartupMessage.class);

    @EventListener
    void onReady(ApplicationReadyEvent event) {
        Environment environment = event.getApplicationContext().getEnvironment();
        ConfigSnapshot snapshot =
                event.getApplicationContext().getBean(LiveConfig.class).current();
        snapshot.warnings().forEach(log::warn);
        log.info(
                "Drover serves {} models from {} providers at {}, with Actuator on port {}",
                snapshot.models().size(),
                snapshot.providers().size(),
                ServerUrlBuilder.of(environment, environment.getProperty("server.address", "")),
                environment.getProperty("local.management.port"));
        log.info("The dashboard is at {}/ui", ServerUrlBuilder.reachable(environment));
    }
}
