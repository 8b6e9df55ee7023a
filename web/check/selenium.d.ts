// What the checks use of Selenium, and its published types lack.

declare module "selenium-webdriver/net/portprober.js" {
  export function findFreePort(): Promise<number>;
}

declare module "selenium-webdriver/remote/index.js" {
  export { DriverService } from "selenium-webdriver/remote.js";
}
