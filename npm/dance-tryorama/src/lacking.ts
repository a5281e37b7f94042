/** The parts of Tryorama that start Holochain's own programs. Each fails by name. */

function lacks(name: string): (...args: unknown[]) => Promise<never> {
  const advice = "make conductors with `scenario.addConductor()`, which need no services and no cleaning";
  return () => Promise.reject(new Error(`dance-tryorama does not have ${name}; ${advice}`));
}

/** Not supported. */
export const createConductor = lacks("createConductor");
/** Not supported. */
export const cleanAllConductors = lacks("cleanAllConductors");
/** Not supported. */
export const runLocalServices = lacks("runLocalServices");
/** Not supported. */
export const stopLocalServices = lacks("stopLocalServices");

/** The name of a conductor's settings in Tryorama. No conductor here has such a file. */
export const CONDUCTOR_CONFIG = "conductor-config.yaml";

/** The options of `createConductor`. */
export interface ConductorOptions {
  startup?: boolean;
  bootstrapServerUrl?: URL;
  timeout?: number;
  label?: string;
}

/** The options of `Conductor.create`. */
export type CreateConductorOptions = Omit<ConductorOptions, "startup">;
