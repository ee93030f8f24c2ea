package io.drover.cli;

import io.drover.config.ConfigException;
import io.drover.config.ConfigFile;
import io.drover.config.ConfigSource;
import io.drover.config.LiveConfig;
import io.drover.store.Database;
import io.drover.store.DatabaseMover;
import java.io.IOException;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import org.springframework.core.env.ConfigurableEnvironment;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

/** Moves an installation's data with {@link DatabaseMover}, and says why if that fails. */
@Command(name = "move-to-postgres", description = "Moves the data from SQLite to the PostgreSQL of database-url.")
@SuppressWarnings("NullAway.Init")
final class MoveToPostgresCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @ParentCommand
    DroverCommand drover;

    @Mixin
    ConfigOptions options;

    @Override
    public Integer call() {
        ConfigurableEnvironment environment = drover.environmentWith(options.flags(spec));
        CommandLine command = spec.commandLine();
        try {
            LiveConfig config = new LiveConfig(ConfigSource.of(ConfigFile.locate(environment)), environment);
            DatabaseMover.move(config, command.getOut());
            return ExitCode.OK;
        } catch (ConfigException e) {
            command.getErr().println("Nothing was moved. " + e.getMessage());
        } catch (IOException | SQLException e) {
            command.getErr().println("The move failed, and drover.db is as it was: " + Database.describeError(e));
        }
        return ExitCode.SOFTWARE;
    }
}
