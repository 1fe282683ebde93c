/// The version that every program gives.
package let programVersion = "0.1.0"
